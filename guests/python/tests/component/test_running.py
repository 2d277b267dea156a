import pytest


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("exit", "SystemExit: 3"),
        ("interrupt", "KeyboardInterrupt"),
        ("recursion", "RecursionError"),
        ("recursion through C", "RecursionError"),
        ("recursion in a sort", "RecursionError"),
        ("recursion in a cache", "RecursionError"),
        ("recursion in a copy", "RecursionError"),
        ("recursion in __getattr__", "RecursionError"),
        ("recursion in __repr__", "RecursionError"),
        ("deep JSON", "nested more than 128 deep"),
        ("deep result", "nested more than 128 deep"),
        ("surrogate", "the result has a lone surrogate"),
        ("surrogate in data", "`names[0]` in the result has a lone surrogate"),
        ("surrogate in an error", "a\\ud800"),
        ("surrogate to the host", "`secrets.reveal` has a lone surrogate"),
        ("wrong type to the host", "must be of type `str`, not `int`"),
        ("wrong progress", "`done` in the call to `binding.progress` must be of type `float`"),
        ("huge progress", "OverflowError"),
        ("nan", "`ratio` in the result is nan"),
        ("wrong image", "must be of type `bytes`"),
        ("wrong details", "`structured` in the details"),
        ("unprintable", "Unprintable"),
        ("missing file", "FileNotFoundError"),
        ("read-only root", "read-only"),
    ],
)
def test_a_mistake_fails_one_call_and_the_instance_lives(session, mistake, message):
    count = session.data("ToCount")
    result = session.call("ToErr", mistake=mistake)
    assert result["isError"]
    assert message in result["content"][0]["text"]
    assert session.data("ToCount") == count + 1


@pytest.mark.parametrize("number", [2**64 - 1, -(2**63), 2**53 + 1])
def test_large_integers_are_exact(session, number):
    assert session.data("ToEcho", number=number) == number


def test_the_recursion_limit_is_the_usual_one(session):
    assert session.data("ToDescend", depth=950) == 950


def test_modules_codecs_and_data_files_load_after_the_build(session):
    expected = ["from a data file", "1/2", "93fa967b", "9:00:00", "2025.2", "&lt;b&gt;"]
    assert session.data("ToImportLate") == expected


def test_instances_share_only_a_chosen_seed(session, another_session):
    first, second = session.data("ToRoll"), another_session.data("ToRoll")
    assert [source for source in first if first[source] == second[source]] == ["seeded"]


def test_the_environment_is_the_binding_s(session):
    expected = {"environment": {"GRANTED": "yes"}, "zone": "UTC", "name": "Dev"}
    assert session.data("ToLookAround") == expected


def test_every_kind_of_content_is_sent(session):
    result = session.call("ToShow")
    assert result["structuredContent"] == {"parts": 6}
    assert result["content"] == [
        {"type": "text", "text": "text"},
        {"type": "image", "mimeType": "image/png", "data": "MQ=="},
        {"type": "audio", "mimeType": "audio/wav", "data": "Mg=="},
        {"type": "resource", "resource": {"uri": "note:a", "mimeType": "text/plain", "text": "a"}},
        {"type": "resource", "resource": {"uri": "note:b", "blob": "Mw=="}},
        {"type": "resource_link", "uri": "note:c", "name": "c"},
    ]


def test_print_logging_and_stop_reach_the_log(another_session):
    another_session.call("ToSpeak")
    log = another_session.close()
    assert "[Dev] printed \\ud800" in log
    assert log.count("logged once") == 1
    assert "[Dev] stopped" in log
