//! Checks which tools are wrapped, and under which names, as an upstream's list changes.

use super::*;

fn config(expose: &[&str]) -> Config {
    Config { expose: expose.iter().map(|&entry| entry.into()).collect(), ..Config::default() }
}

fn tools(names: &[&str]) -> Vec<Method> {
    let tool = |&name: &&str| Method {
        name: name.into(),
        description: format!("about {name}"),
        input_schema: r#"{"type":"object"}"#.into(),
        output_schema: Some(r#"{"type":"array"}"#.into()),
        annotations: Some(r#"{"readOnlyHint":true}"#.into()),
        extra: None,
    };
    names.iter().map(tool).collect()
}

fn names(wrappers: &mut Wrappers, expose: &[&str], listed: &[&str]) -> Vec<String> {
    wrappers.wrap(&config(expose), tools(listed)).into_iter().map(|method| method.name).collect()
}

fn fresh_names(expose: &[&str], listed: &[&str]) -> Vec<String> {
    names(&mut Wrappers::default(), expose, listed)
}

#[test]
fn names_are_to_and_pascal_case() {
    assert_eq!(
        fresh_names(&["*"], &["search_issues", "get-sum", "fs.read", "getUser", "2fa", "2fa"]),
        ["ToSearchIssues", "ToGetSum", "ToFsRead", "ToGetUser", "ToTool2fa"]
    );
}

#[test]
fn a_wrapper_differs_from_its_tool_only_in_its_names() {
    let wrapped = Wrappers::default().wrap(&config(&["a?", "c"]), tools(&["ab", "abc", "b"]));
    let extra = Some(r#"{"alias":"ab"}"#.into());
    assert_eq!(wrapped, [Method { name: "ToAb".into(), extra, ..tools(&["ab"]).remove(0) }]);
}

#[test]
fn awkward_tools_each_get_a_valid_name_in_any_order() {
    let long = ["x".repeat(200), "x".repeat(201)];
    let mut listed =
        ["get-sum", "get_sum", "ping", "call_tool", "検索", "読む", "", &long[0], &long[1]];
    let mut wrappers = Wrappers::default();
    let mut given = names(&mut wrappers, &["*"], &listed);
    for (name, tool) in given.iter().zip(listed) {
        assert_eq!(wrappers.tool(name), Some(tool));
        assert!(name.is_ascii() && name.len() <= 128 && name.as_bytes()[2].is_ascii_uppercase());
        assert!(!GENERIC_METHODS.contains(&name.as_str()));
    }
    listed.reverse();
    given.reverse();
    assert_eq!(fresh_names(&["*"], &listed), given);
}

#[test]
fn a_name_is_never_handed_to_another_tool() {
    let mut wrappers = Wrappers::default();
    assert_eq!(names(&mut wrappers, &["*"], &["get-sum"]), ["ToGetSum"]);
    let both = names(&mut wrappers, &["*"], &["get-sum", "get_sum"]);
    assert!(both.iter().all(|name| name.starts_with("ToGetSum_")));
    assert_eq!(names(&mut wrappers, &["*"], &["get_sum"]), both[1..]);
    assert_eq!(wrappers.tool("ToGetSum"), Some("get-sum"));

    let mut later_instance = Wrappers::default();
    names(&mut later_instance, &["*"], &["get_sum"]);
    assert_eq!(later_instance.tool(&both[1]), Some("get_sum"));
}

#[test]
fn an_exact_name_owns_its_method_whatever_is_listed() {
    let expose = ["get-sum", "get*"];
    let both = fresh_names(&expose, &["get-sum", "get_sum"]);
    assert_eq!(both[0], "ToGetSum");
    assert_eq!(fresh_names(&expose, &["get_sum"]), both[1..]);
}

#[test]
fn the_reserved_names_are_the_declared_methods() {
    use paddock_sdk::Service;
    for method in GENERIC_METHODS {
        // Only a declared method parses its arguments.
        let error = crate::McpService::default().invoke(method, "not JSON").unwrap_err();
        assert!(error.message.starts_with("wrong arguments"), "{method}");
    }
}

#[test]
fn a_missing_exact_name_is_a_warning_with_the_nearest_first() {
    let warnings = config(&["get_sun", "echo", "x*"]).warnings(&tools(&["echo", "get-sum"]));
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].contains("`get_sun`") && warnings[0].contains("nearest: get-sum, echo"));
}

#[test]
fn a_valid_name_becomes_the_alias_beside_the_title() {
    let mut listed = tools(&["get-sum", "fs.read", "ToPing", &"a".repeat(65)]);
    listed[0].extra = Some(r#"{"title":"Sum"}"#.into());
    let wrapped = Wrappers::default().wrap(&config(&["*"]), listed);
    let extras: Vec<_> = wrapped.iter().map(|method| method.extra.as_deref()).collect();
    assert_eq!(extras, [Some(r#"{"title":"Sum","alias":"get-sum"}"#), None, None, None]);
}
