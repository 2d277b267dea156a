//! Cron lines and time zones.

use super::*;

const MINUTE_MS: u64 = 60_000;
/// Midnight in UTC on the days of 2027 when clocks change.
const BERLIN_FORWARD: u64 = 1_806_192_000_000;
const BERLIN_BACK: u64 = 1_824_940_800_000;
const NEW_YORK_FORWARD: u64 = 1_804_982_400_000;
const NEW_YORK_BACK: u64 = 1_825_545_600_000;
/// The day before, in UTC, for the island whose clocks move by half an hour.
const LORD_HOWE_FORWARD: u64 = 1_822_435_200_000;

/// The next three times after a midnight, each as hours and minutes from it.
#[track_caller]
fn times(host: &HttpHost, line: &str, zone: &str, midnight: u64) -> String {
    let mut after = midnight;
    let times = [(); 3].map(|()| {
        let arguments = json!({ "line": line, "zone": zone, "after": after });
        after = number(&host.answer("A.ToFindNext", arguments));
        let minutes = (after - midnight) / MINUTE_MS;
        format!("{}:{:02}", minutes / 60, minutes % 60)
    });
    times.join(" ")
}

#[test]
fn lines_come_rightly_when_clocks_change() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    for (line, zone, midnight, expected) in [
        ("0 9 * * *", "Europe/Berlin", BERLIN_FORWARD - 24 * HOUR_MS, "8:00 31:00 55:00"),
        ("30 2 * * *", "Europe/Berlin", BERLIN_FORWARD, "1:00 24:30 48:30"),
        ("15,45 2 * * *", "Europe/Berlin", BERLIN_FORWARD, "1:00 24:15 24:45"),
        ("30 * * * *", "Europe/Berlin", BERLIN_FORWARD, "0:30 1:30 2:30"),
        ("0 9 * * *", "Europe/Berlin", BERLIN_BACK - 24 * HOUR_MS, "7:00 32:00 56:00"),
        ("30 2 * * *", "Europe/Berlin", BERLIN_BACK, "0:30 25:30 49:30"),
        ("15,45 2 * * *", "Europe/Berlin", BERLIN_BACK, "0:15 0:45 25:15"),
        ("30 * * * *", "Europe/Berlin", BERLIN_BACK, "0:30 1:30 2:30"),
        ("*/30 * * * *", "Europe/Berlin", BERLIN_BACK, "0:30 1:00 1:30"),
        ("30 */2 * * *", "Europe/Berlin", BERLIN_BACK, "0:30 1:30 3:30"),
        ("@hourly", "Europe/Berlin", BERLIN_BACK, "1:00 2:00 3:00"),
        ("30 2 * * *", "America/New_York", NEW_YORK_FORWARD, "7:00 30:30 54:30"),
        ("30 1 * * *", "America/New_York", NEW_YORK_BACK, "5:30 30:30 54:30"),
        ("15 2 * * *", "Australia/Lord_Howe", LORD_HOWE_FORWARD, "15:30 39:15 63:15"),
    ] {
        assert_eq!(times(&host, line, zone, midnight), expected, "{line} in {zone}");
    }
    // A host that starts within the repeated hour does not come to the fixed time again.
    assert_eq!(
        times(&host, "30 2 * * *", "Europe/Berlin", BERLIN_BACK + HOUR_MS),
        "24:30 48:30 72:30"
    );

    let offset =
        |time| host.answer("A.ToGetOffset", json!({ "zone": "Europe/Berlin", "time": time }));
    let change = BERLIN_FORWARD + HOUR_MS;
    assert_eq!([offset(change - 1), offset(change)], [3600, 7200]);
}

#[test]
fn a_line_may_have_names_seconds_and_spare_spaces() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    let sunday = BERLIN_FORWARD;
    for (line, zone, expected) in [
        ("0 9 * * MON-FRI", "UTC", "33:00 57:00 81:00"),
        (" 0  9 * * mon-fri ", "utc", "33:00 57:00 81:00"),
        ("0 9 * * 0", "UTC", "9:00 177:00 345:00"),
        ("0 9 * * 7", "UTC", "9:00 177:00 345:00"),
        ("0 9 30 * MON", "UTC", "33:00 57:00 201:00"),
        ("@daily", "Asia/Kolkata", "18:30 42:30 66:30"),
    ] {
        assert_eq!(times(&host, line, zone, sunday), expected, "{line} in {zone}");
    }
    let next = |after| json!({ "line": "*/20 * * * * *", "zone": "UTC", "after": after });
    for after in [sunday, sunday + 1, sunday + 19_999] {
        assert_eq!(host.answer("A.ToFindNext", next(after)), sunday + 20_000);
    }
}

#[test]
fn a_wrong_line_or_zone_is_named_and_leaves_the_timer_as_it_was() {
    let project = project(&keeper("A", ""));
    let host = project.serve_http();
    host.set_timer("A", "feed", after(HOUR_MS), json!({}));
    let before = host.timers("A");
    let lines =
        ["", "* * * *", "61 * * * *", "*/0 * * * *", "0 9 * * FUNDAY", "@often", "0 0 30 2 *"];
    let zones = ["Mars/Olympus", "+02:00", "", "../UTC"];
    let wrong =
        lines.map(|it| (it, "UTC", it)).into_iter().chain(zones.map(|it| ("@daily", it, it)));
    for (line, zone, named) in wrong {
        let timer = json!({ "name": "feed", "when": { "cron": [line, zone] } });
        assert_has!(refusal(&host, "A.ToSetTimer", timer, "invalid"), named);
        refusal(
            &host,
            "A.ToFindNext",
            json!({ "line": line, "zone": zone, "after": 0 }),
            "invalid",
        );
    }
    let never = u64::MAX;
    refusal(
        &host,
        "A.ToFindNext",
        json!({ "line": "@daily", "zone": "UTC", "after": never }),
        "invalid",
    );
    refusal(&host, "A.ToGetOffset", json!({ "zone": "UTC", "time": never }), "invalid");
    refusal(&host, "A.ToGetOffset", json!({ "zone": "Mars/Olympus", "time": 0 }), "invalid");
    assert_eq!(host.timers("A"), before);
}

#[test]
fn a_line_fires_once_for_all_that_it_missed_and_goes_on_until_it_is_cancelled() {
    let project = project(&keeper("A", ""));
    let due = project.set_timer("A", "tick", json!({ "cron": ["* * * * * *", "UTC"] }), json!({}));
    eventually("it has been missed three times", || now() > due + 2000);
    let (started, host) = (now(), project.serve_http());
    eventually("it has fired again", || host.wake_ups("A")[1].is_object());
    assert_eq!(host.timers("A")[0]["cron"], json!(["* * * * * *", "UTC"]));
    assert_eq!(host.answer("A.ToCancelTimer", json!({ "name": "tick" })), true);

    let woke = host.all_wake_ups("A");
    assert_eq!([&woke[0]["missed"], &woke[1]["missed"]], [true, false], "{woke}");
    assert_eq!(woke[0]["due"], due);
    assert!(
        number(&woke[1]["due"]) > started && number(&woke[1]["due"]).is_multiple_of(1000),
        "{woke}"
    );
}
