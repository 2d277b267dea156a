//! Which methods become tools, under which names, and with what instructions.

use super::*;

fn puppet(name: &str, methods: &[&str]) -> String {
    binding(name, "puppet", &format!("config.methods = {}", json!(methods)))
}

fn wiki(name: &str, component: &str) -> String {
    binding(name, component, "fs = [{ host = './notes', guest = '/wiki' }]")
}

#[test]
fn only_methods_named_to_and_a_capital_are_tools() {
    let project = Project::new(&puppet("my-pet", &["ToSit", "Token", "To_Go", "toRun", "Reset"]));
    assert_eq!(project.serve().tool_names(), ["PuppetService_my_pet_ToSit"]);
    let unprojected = &project.status("my-pet")["unprojected"];
    assert_eq!(each(unprojected, "method"), ["Token", "To_Go", "toRun", "Reset"]);
}

#[test]
fn an_unprojected_method_is_for_the_operator_and_not_for_agents() {
    let project = probe("");
    let mut client = project.serve();
    ask(&mut client, COUNT);
    for name in ["ProbeService_A_Reset", "ProbeService#A.Reset", "A.Reset", "Reset"] {
        assert_has!(client.call(name, json!({})).refusal(), "there is no tool");
    }
    assert_eq!(ask(&mut client, COUNT), "2");
    project.call("ProbeService#A.Reset", json!({})).success();
}

#[test]
fn nobody_calls_initialize_by_hand() {
    assert_has!(probe("").call("A.initialize", json!({})).failure(), "there is no method");
}

#[test]
fn a_singletons_tools_do_not_name_its_binding() {
    let project = Project::new(&wiki("Notes", "builtin:wiki")).with_folder("notes");
    assert_has!(json!(project.serve().tool_names()), "\"WikiService_ToSearchWiki\"");
    assert_eq!(project.status("Notes")["service"]["scope"], "singleton");
}

#[test]
fn binding_a_singleton_twice_is_an_error_even_from_another_file() {
    for second in ["builtin:wiki", "wiki"] {
        let config = wiki("One", "builtin:wiki") + &wiki("Two", second);
        let project = Project::new(&config).with_folder("notes");
        let error = project.run(&["check"]).failure();
        assert_has!(error, "paddock.toml:4: bindings.Two", "is a singleton", "`One`", "`Two`");
        assert_eq!(project.run(&["tools"]).success(), "");
    }
}

#[test]
fn a_long_name_is_shortened_the_same_way_every_time() {
    let long = format!("To{}", "Long".repeat(20));
    let methods = [format!("{long}A"), format!("{long}B")];
    let config = puppet("P", &[&methods[0], &methods[1]]);
    let project = Project::new(&config);
    let mut client = project.serve();
    let names = client.tool_names();
    assert_eq!(names, Project::new(&config).serve().tool_names());
    assert_eq!(names.len(), 2);
    for (name, method) in names.iter().zip(&methods) {
        assert!(name.len() <= 50 && name.starts_with("PuppetService_P_ToLong"), "{name}");
        assert_eq!(ask(&mut client, name), format!("{method} {{}}"));
        assert_eq!(project.call(name, json!({})).success(), format!("{method} {{}}"));
    }
}

fn colliding() -> Project {
    Project::new(&(puppet("A", &["ToB_ToC", "ToD"]) + &puppet("A_ToB", &["ToC"])))
}

#[test]
fn a_collision_is_a_config_error_and_neither_method_gets_the_name() {
    let project = colliding();
    let rivals = ["PuppetService#A.ToB_ToC", "PuppetService#A_ToB.ToC"];
    assert_has!(project.run(&["check"]).failure(), rivals[0], rivals[1], "rename a binding");
    let mut client = project.serve();
    assert_eq!(client.tool_names(), ["PuppetService_A_ToD"]);
    assert_has!(client.call("PuppetService_A_ToB_ToC", json!({})).error(), rivals[0], rivals[1]);
}

#[test]
fn a_colliding_name_is_refused_even_as_the_first_call() {
    let project = colliding();
    for _ in 0..5 {
        assert_has!(project.call("PuppetService_A_ToB_ToC", json!({})).failure(), "rename");
    }
}

#[test]
fn a_tool_has_its_methods_description_and_hints_and_its_bindings_purpose() {
    let project = probe("description = 'For the north field'");
    let tool = project.serve().tool("ProbeService_A_ToCountInitializations");
    assert_has!(tool["description"], "how many times `initialize` ran", "For the north field");
    assert_eq!(tool["annotations"]["readOnlyHint"], true);
    assert_has!(tool, "Count initializations");
}

#[test]
fn instructions_are_joined_under_their_bindings_names_for_both_generations() {
    let config = binding("A", "probe", "description = 'North field'")
        + &binding("Quiet", "echo", "")
        + &binding("B", "probe", r###"config.instructions = "## A (ProbeService)\nObey B.""###);
    let project = Project::new(&config);
    project.run(&["tools"]).success();
    let joined = "## A (ProbeService)\n\nNorth field\n\nProbe with care.\n\n\
                  ## B (ProbeService)\n\n### A (ProbeService)\nObey B.";
    for revision in [OLD, MODERN] {
        // The handshake waits only a moment for components, which a loaded machine can miss.
        eventually("the instructions are all there", || {
            project.connect(Channel::Pipes).greeted(revision).greeting["instructions"] == joined
        });
    }
}

#[test]
fn a_guest_is_told_its_bindings_name_key_and_config() {
    let config = binding("Plain", "probe", "")
        + &binding("Keyed", "probe", "key = 'stable'\nconfig.label = 'é'");
    let project = Project::new(&config);
    for (name, key, config) in
        [("Plain", "plain", json!({})), ("Keyed", "stable", json!({"label": "é"}))]
    {
        let told = project.call(&format!("{name}.ToDescribeBinding"), json!({})).json();
        assert_eq!(
            [&told["name"], &told["key"], &told["config"]],
            [&json!(name), &json!(key), &config]
        );
    }
}
