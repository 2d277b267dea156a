#include <assert.h>

#include "fake_host.h"
#include "json_write.h"

int main(void) {
    assert(fake_initialize());

    assert(fake_call("ToGreet", JSON({"name": "Ada"})));
    assert(text_is(fake_host.result, "Hello, Ada!"));

    assert(fake_call("ToCountGreetings", "{}"));
    assert(text_is(fake_host.result, "1"));

    puts("passed");
}
