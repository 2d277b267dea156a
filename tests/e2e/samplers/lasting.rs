//! What outlasts a call: the store, timers, processes and other services.

use super::*;

const YEAR_2100: u64 = 4_102_444_800_000;
const HOUR: u64 = 3_600_000;
const SHELL: &str = "process.programs = ['sh']";

suite!(
    the_store_swaps_and_makes_a_batch_whole_or_not_at_all,
    a_scan_goes_through_its_prefix_in_order,
    a_timer_wakes_it_until_that_succeeds,
    timers_are_listed_cancelled_and_looked_ahead_to,
    a_program_is_run_only_as_granted,
    a_process_outlasts_its_call,
    another_service_is_called_only_as_granted,
);

#[track_caller]
fn data(client: &mut Client, method: &str, arguments: Value) -> Value {
    call(client, method, arguments).data()["result"].take()
}

#[track_caller]
fn scan(client: &mut Client, prefix: &str) -> String {
    call(client, "ToScan", json!({ "prefix": prefix })).text()
}

fn the_store_swaps_and_makes_a_batch_whole_or_not_at_all(sampler: Sampler) {
    let project = sampler.project(&sampler.binding("T", ""));
    let mut client = project.serve();
    let mut swap = |arguments: Value| data(&mut client, "ToSwap", arguments);
    assert_eq!(swap(json!({ "key": "馬", "new": "first" })), true);
    assert_eq!(swap(json!({ "key": "馬", "new": "again" })), false);
    assert_eq!(swap(json!({ "key": "馬", "old": "other", "new": "second" })), false);
    assert_eq!(swap(json!({ "key": "馬", "old": "first", "new": SCRIPTS })), true);
    // An empty value is a value.
    assert_eq!(swap(json!({ "key": "empty", "new": "" })), true);
    assert_eq!(swap(json!({ "key": "empty", "new": "filled" })), false);
    assert_has!(call(&mut client, "ToSwap", json!({ "key": "", "new": "a" })).error(), "key");

    assert_eq!(data(&mut client, "ToMove", json!({ "key": "馬", "to": "empty" })), false);
    assert_eq!(scan(&mut client, ""), format!("empty=\n馬={SCRIPTS}\n"));
    assert_eq!(data(&mut client, "ToMove", json!({ "key": "empty", "to": "void" })), true);
    assert_eq!(data(&mut client, "ToSwap", json!({ "key": "void", "old": "" })), true);
    assert_eq!(data(&mut client, "ToMove", json!({ "key": "馬", "to": "horse" })), true);
    let absent = call(&mut client, "ToMove", json!({ "key": "馬", "to": "pony" }));
    assert_has!(absent.error(), "no such key");
    assert_eq!(client.call("SamplerService_T_ToScan", json!({ "prefix": "" })).text(), "");

    client.close();
    assert_eq!(scan(&mut project.serve(), ""), format!("horse={SCRIPTS}\n"));
}

fn a_scan_goes_through_its_prefix_in_order(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    // More than the first page that an SDK asks for.
    let mut keys: Vec<_> = (10..30).map(|number| format!("k/{number}")).collect();
    for key in keys.iter().rev().map(String::as_str).chain(["k", "k0"]) {
        assert_eq!(data(&mut client, "ToSwap", json!({ "key": key, "new": "v" })), true);
    }
    let lines = |keys: &[String]| keys.iter().map(|key| format!("{key}=v\n")).collect::<String>();
    let mut scan = |arguments: Value| call(&mut client, "ToScan", arguments).text();
    assert_eq!(scan(json!({ "prefix": "k/" })), lines(&keys));
    assert_eq!(scan(json!({ "prefix": "k/", "after": "k/11" })), lines(&keys[2..]));
    keys.reverse();
    let backwards = json!({ "prefix": "k/", "after": "k/29", "reverse": true });
    assert_eq!(scan(backwards), lines(&keys[1..]));
}

fn a_timer_wakes_it_until_that_succeeds(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    for (name, note, attempts) in [("a", SCRIPTS, 1), ("b", "flaky", 2)] {
        let due = data(&mut client, "ToRemind", json!({ "name": name, "note": note }));
        eventually("the timer is spent", || {
            ask(&mut client, "SamplerService_S_ToListTimers").is_empty()
        });
        let entry = scan(&mut client, &format!("woke/{name}"));
        let seen: Value = serde_json::from_str(entry.split_once('=').unwrap().1).unwrap();
        assert_eq!(seen, json!([note, due, attempts, false]));
    }
}

fn timers_are_listed_cancelled_and_looked_ahead_to(sampler: Sampler) {
    let project = sampler.project("");
    let mut client = project.serve();
    let mut remind = |arguments: Value| data(&mut client, "ToRemind", arguments);
    assert_eq!(remind(json!({ "name": "far", "note": "馬", "at": YEAR_2100 })), YEAR_2100);
    let leap = remind(json!({ "name": "leap", "note": "day", "cron": "0 9 29 2 *" }));
    assert_eq!(
        ask(&mut client, "SamplerService_S_ToListTimers"),
        format!("leap day {leap} 0 9 29 2 *\nfar 馬 {YEAR_2100} once\n")
    );
    assert_eq!(
        [(); 2].map(|()| data(&mut client, "ToCancel", json!({ "name": "far" }))),
        [true, false]
    );

    let mut look =
        |line| call(&mut client, "ToLookAhead", json!({ "cron": line, "after": YEAR_2100 }));
    assert_eq!(look("0 9 * * *").text(), format!("{} -18000", YEAR_2100 + 14 * HOUR));
    assert_has!(look("at nine").error(), "cron");
}

fn a_program_is_run_only_as_granted(sampler: Sampler) {
    let project = sampler.project(&format!("{SHELL}\n{}", sampler.binding("T", "")));
    let mut client = project.serve();
    let mut run = |arguments: Value| call(&mut client, "ToRun", arguments).text();
    let script = "cat; printf 馬; printf '\\377' >&2; exit 3";
    assert_eq!(run(json!({ "script": script })), "exited 3|馬|\u{fffd}");
    assert_eq!(run(json!({ "script": "sleep 600", "timeout": 50 })), "timed-out||");
    assert_eq!(ask(&mut client, "SamplerService_S_ToListProcesses"), "sh\n");
    let refusal = client.call("SamplerService_T_ToRun", json!({ "script": "true" })).error();
    assert_has!(refusal, "binding T was denied", "sh");
}

fn a_process_outlasts_its_call(sampler: Sampler) {
    let project = sampler.project(SHELL);
    let mut client = project.serve();
    let id = call(&mut client, "ToStart", json!({ "script": "exec cat" })).text();
    for text in ["one\n", "δύο\n"] {
        assert_eq!(call(&mut client, "ToTell", json!({ "id": id, "text": text })).text(), text);
    }
    let listed = ask(&mut client, "SamplerService_S_ToListProcesses");
    assert_eq!(listed, format!("sh\n{id} sample running\n"));
    assert_eq!(call(&mut client, "ToEnd", json!({ "id": id })).text(), "signalled 15");
    assert_has!(call(&mut client, "ToEnd", json!({ "id": id })).error(), &id);
}

fn another_service_is_called_only_as_granted(sampler: Sampler) {
    let grant = "services = ['T.ToCount', 'T.ToFail', 'T.ToGetTimeLeft']";
    let project = sampler.project(&format!("{grant}\n{}", sampler.binding("T", "")));
    let mut client = project.serve();
    let mut relay = |method: &str, arguments: Value| {
        let request = json!({ "method": method, "arguments": arguments, "timeout": 30_000 });
        call(&mut client, "ToCall", request)
    };
    assert_eq!(relay("T.ToCount", json!({ "by": 4 })).text(), "4");
    assert_has!(relay("T.ToFail", json!({ "message": "no 馬" })).error(), "no 馬");
    assert_has!(relay("T.ToGreet", json!({ "name": "Ada" })).error(), "binding S was denied");
    let left: u64 = relay("T.ToGetTimeLeft", json!({})).text().parse().unwrap();
    assert!((1..=30_000).contains(&left), "{left}");
    assert_eq!(ask(&mut client, "SamplerService_T_ToCount"), "5");

    let listed = ask(&mut client, "SamplerService_S_ToListMethods");
    let mut methods: Vec<_> = listed.lines().collect();
    methods.sort_unstable();
    assert_eq!(methods, ["T.ToCount", "T.ToFail", "T.ToGetTimeLeft"]);
}
