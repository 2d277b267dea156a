//! Two hosts, and many calls, on the same tasks.

use super::*;

/// Sends all of the calls, to the two hosts by turns, before it reads any answer.
fn at_once(
    hosts: &mut [Client; 2],
    calls: impl Iterator<Item = (&'static str, Value)>,
) -> Vec<Reply> {
    let begin = |(index, (method, arguments)): (usize, _)| {
        (index % 2, hosts[index % 2].begin(&format!("TaskService_{method}"), arguments))
    };
    let begun: Vec<_> = calls.enumerate().map(begin).collect();
    begun.into_iter().map(|(host, id)| hosts[host].finish(id)).collect()
}

/// How often `R.ToCount` has been called in either.
fn counted(hosts: &mut [Client; 2]) -> usize {
    hosts.iter_mut().map(|it| ask(it, "RogueService_R_ToCount").parse::<usize>().unwrap() - 1).sum()
}

#[test]
fn each_task_is_created_once_and_runs_once() {
    let project = tasks("config.tasks = 9", "");
    let mut hosts = [project.serve(), project.serve()];
    let task = |index| json!({ "name": format!("t{}", index / 2), "method": COUNT, "delay": "0s" });
    let replies = at_once(&mut hosts, (0..24).map(|index| ("ToCreate", task(index))));
    assert_eq!(replies.iter().filter(|it| it.succeeded()).count(), 9);

    let tasks = call(&mut hosts[0], "ToList", json!({})).data()["tasks"].take();
    for name in each(&tasks, "name") {
        await_outcome(&mut hosts[1], name, "succeeded");
    }
    assert_eq!(counted(&mut hosts), 9);
}

#[test]
fn edits_and_runs_side_by_side_all_take_effect() {
    let project = tasks("", "");
    let mut hosts = [project.serve(), project.serve()];
    let task = json!({ "name": "t", "method": COUNT, "cron": "0 0 29 2 *" });
    call(&mut hosts[0], "ToCreate", task).success();
    let edits = [
        ("ToUpdate", json!({ "name": "t", "description": "why" })),
        ("ToUpdate", json!({ "name": "t", "zone": "Asia/Tokyo" })),
        ("ToUpdate", json!({ "name": "t", "cron": "1 0 29 2 *" })),
        ("ToDisable", json!({ "name": "t" })),
    ];
    let runs = std::iter::repeat_n(("ToRun", json!({ "name": "t" })), 8);
    assert!(at_once(&mut hosts, edits.into_iter().chain(runs)).iter().all(Reply::succeeded));

    let task = on(&mut hosts[1], "ToGet", "t");
    assert_eq!([&task["description"], &task["state"]], ["why", "disabled"]);
    assert_eq!(task["schedule"]["cron"], json!({ "line": "1 0 29 2 *", "zone": "Asia/Tokyo" }));
    assert_eq!(outcomes(&mut hosts[0], "t"), ["succeeded"; 8]);
    assert_eq!(counted(&mut hosts), 8);
}
