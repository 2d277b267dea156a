//! Docker's credential file and helpers.

use std::fs;

use super::*;

const FILE: &str = "user/.docker/config.json";

/// A project with `docker-credential-test` on its `PATH`.
fn with_helper(project: Project, script: &str) -> Project {
    // A child writes it, since a file that one of our threads had open for writing may not run.
    let mut install = project.program("install");
    install.args(["-D", "/dev/stdin", "bin/docker-credential-test"]);
    Process::run(&mut install, format!("#!/bin/sh\n{script}\n").as_bytes()).success();
    let path = format!("{}:/usr/bin:/bin", project.path("bin").display());
    project.with_variable("PATH", path)
}

#[test]
fn dockers_file_works_wherever_it_is_and_however_it_was_saved() {
    let registry = Registry::start();
    let project = bound(&registry);
    fs::remove_file(project.path(FILE)).unwrap();
    let url = format!("https://{}/v1/", registry.address);
    let as_url = json!({ "auths": { url: { "auth": Registry::AUTH } } });
    let project = project.with_variable("DOCKER_CONFIG", "elsewhere");
    for config in [registry.docker_config(), as_url] {
        project
            .write("elsewhere/config.json", format!("\u{feff}{config:#}\n").replace('\n', "\r\n"));
        assert_eq!(answer(&project).success(), "1");
        forget_cache(&project);
    }
}

#[test]
fn a_helper_is_asked_for_this_registry() {
    let registry = Registry::start();
    let login = json!({ "Username": Registry::USER, "Secret": Registry::PASSWORD });
    let project = with_helper(bound(&registry), &format!("echo $1 $(cat) > asked; echo '{login}'"));
    for config in [
        json!({ "credsStore": "test", "auths": { &registry.address: {} } }),
        json!({ "credsStore": "absent", "credHelpers": { &registry.address: "test" } }),
    ] {
        project.write(FILE, config.to_string());
        assert_eq!(answer(&project).success(), "1");
        assert_eq!(project.read("asked"), format!("get {}\n", registry.address));
        forget_cache(&project);
    }
}

#[test]
fn a_refusal_says_why_there_was_no_login() {
    let registry = Registry::start();
    let project = with_helper(bound(&registry), "cat > asked; echo the keychain is locked; exit 1");
    let anothers = json!({ "auths": { "127.0.0.1:1": { "auth": Registry::AUTH } } });
    for (config, reason) in [
        (anothers.to_string(), "no login is stored"),
        (json!({ "credsStore": "test" }).to_string(), "the keychain is locked"),
        (json!({ "credsStore": "absent" }).to_string(), "cannot be run"),
        ("{ not JSON".into(), "config.json"),
    ] {
        project.write(FILE, config);
        let fix = format!("docker login {}", registry.address);
        assert_has!(answer(&project).failure(), "refused the login", reason, fix);
    }
}

#[test]
fn a_registry_that_trades_the_password_for_a_token_works() {
    let registry = Registry::behind_gateway();
    registry.behave("tokens");
    let project = bound(&registry);
    assert_eq!(answer(&project).success(), "1");
    assert_has!(registry.gateway().events().concat(), "GET /token");

    project.write(FILE, project.read(FILE).replace(Registry::AUTH, "YWRhOmh1bnRlcjI="));
    assert_has!(project.run(&["update"]).failure(), "refused the login", "`ada`");
}

#[test]
fn a_password_for_loopback_goes_through_no_proxy() {
    let (registry, proxy) = (Registry::start(), Server::web(json!({})));
    let names = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"].into_iter();
    let project = names.fold(bound(&registry), |it, name| it.with_variable(name, proxy.url("")));
    assert_eq!(answer(&project).success(), "1");
    assert!(proxy.events().is_empty());
}
