//! Identity, state, arguments, errors and logs.

use std::collections::HashSet;

use super::*;

suite!(
    it_declares_the_same_service,
    state_lasts_between_calls_and_belongs_to_one_binding,
    config_and_arguments_are_checked_and_used,
    text_in_any_script_is_unchanged,
    an_error_or_an_exception_fails_only_its_call,
    each_instance_has_its_own_randomness,
    what_it_prints_and_logs_reaches_the_log,
);

fn it_declares_the_same_service(sampler: Sampler) {
    let (project, component) = (sampler.project(""), paths::sampler(sampler.0));
    let it = project.run(&["inspect", component.to_str().unwrap(), "--json"]).json();
    assert_eq!(
        ["name", "description", "scope", "lifetime", "instructions"].map(|key| &it[key]),
        [
            "SamplerService",
            "Shows what a service can do.",
            "per-binding",
            "shared",
            "Sample freely."
        ]
    );
    assert_eq!(each(&it["needs"], "name"), ["/data", "directory", "sh", "T.ToCount", "/count"]);
    assert_eq!(each(&it["needs"], "kind"), ["root", "directory", "program", "service", "public"]);
    assert_eq!([&it["needs"][0]["write"], &it["needs"][0]["optional"]], [true; 2]);

    let mut names = each(&it["methods"], "name");
    names.sort_unstable();
    let expected = "Reset ToAnnounce ToAsk ToCall ToCancel ToCount ToEnd ToFail ToFetch \
                    ToGetTimeLeft ToGreet ToListBindings ToListMethods ToListProcesses \
                    ToListTimers ToLog ToLookAhead ToMeasure ToMove ToRead ToRelay ToRemind \
                    ToReveal ToRoll ToRun ToScan ToStart ToSwap ToTell ToThrow ToWrite";
    assert_eq!(names.join(" "), expected);
    let tools = project.serve().tools();
    assert_eq!(tools.len(), names.len() - 1);
    for tool in &tools {
        let parameters = tool["inputSchema"]["properties"].as_object().into_iter().flatten();
        for described in parameters.map(|it| it.1).chain([tool]) {
            assert!(described["description"].as_str().is_some_and(|it| it.len() > 3), "{tool}");
        }
    }
    project.call("S.Reset", json!({})).success();
}

fn state_lasts_between_calls_and_belongs_to_one_binding(sampler: Sampler) {
    let project = sampler.project(&sampler.binding("T", ""));
    let mut client = project.serve();
    assert_eq!(count(&mut client, json!({})), 1);
    assert_eq!(count(&mut client, json!({ "by": 5_000_000_000_i64 })), 5_000_000_001_i64);
    assert_eq!(ask(&mut client, "SamplerService_T_ToCount"), "1");
    assert_eq!(count(&mut client, json!({ "by": -5_000_000_003_i64 })), -2);
}

fn config_and_arguments_are_checked_and_used(sampler: Sampler) {
    let greet = |config: &str, name: Value| {
        sampler.project(config).call("S.ToGreet", json!({ "name": name }))
    };
    assert_eq!(greet("", json!("Ada")).success(), "Hello, Ada!");
    assert_eq!(greet("config.greeting = 'Γειά'", json!("Ada")).success(), "Γειά, Ada!");
    assert_has!(greet("config.greeting = 7", json!("Ada")).failure(), "`config`", "greeting");
    assert_has!(greet("", json!(7)).failure(), "name");
}

fn text_in_any_script_is_unchanged(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    for text in ["", SCRIPTS, "\u{feff}a\0b", &SCRIPTS.repeat(2000)] {
        let measure = call(&mut client, "ToMeasure", json!({ "text": text })).data();
        assert!(
            measure == json!({ "bytes": text.len(), "text": text }),
            "{:.300}",
            measure.to_string()
        );
    }
    let greeting = call(&mut client, "ToGreet", json!({ "name": SCRIPTS })).text();
    assert_eq!(greeting, format!("Hello, {SCRIPTS}!"));
}

fn an_error_or_an_exception_fails_only_its_call(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    assert_eq!(count(&mut client, json!({})), 1);
    for method in ["ToFail", "ToThrow"] {
        assert_has!(call(&mut client, method, json!({ "message": "no 馬" })).error(), "no 馬");
    }
    assert_eq!(count(&mut client, json!({})), 2);
    client.close();
    assert_has!(project.run(&["logs", "--json"]).success(), "not-found", "failed");
}

fn each_instance_has_its_own_randomness(sampler: Sampler) {
    let project = sampler.project("lifetime = 'call'");
    let mut rolls = HashSet::new();
    for mut client in [project.serve(), project.serve()] {
        rolls.extend([(); 2].map(|()| ask(&mut client, "SamplerService_S_ToRoll")));
    }
    assert_eq!(rolls.len(), 4, "{rolls:?}");
    assert!(rolls.iter().all(|it| it.len() >= 16 && it.chars().all(|c| c.is_ascii_hexdigit())));
}

fn what_it_prints_and_logs_reaches_the_log(sampler: Sampler) {
    let said = |level: &str| {
        let project = sampler.project("").with_variable("PADDOCK_LOG", level);
        let mut client = project.serve();
        assert_eq!(call(&mut client, "ToLog", json!({ "message": "ヒヒーン" })).text(), "");
        client.close().matches("[S] ヒヒーン").count()
    };
    assert_eq!([said("info"), said("warn")], [2, 1]);
}
