from paddock_sdk.testing import FakeHost

from service import TemplateNameService


def test_greetings_are_counted():
    host = FakeHost(TemplateNameService)

    assert host.call("ToGreet", {"name": "Ada"}).text == "Hello, Ada!"
    assert host.call("ToCountGreetings").structured == 1
