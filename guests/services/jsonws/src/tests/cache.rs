//! One instance's reading of the document serves the others.

use paddock_sdk::store;

use super::*;

fn version(id: &str) -> String {
    with_paths(json!({ "/x": { "get": { "operationId": id } } }))
}

fn publish(host: FakeHost, status: u16, document: String) {
    host.http(DOCUMENT, move |_| Ok(Response::new(status, document.clone())));
}

fn age() -> Result<Value> {
    store::update("v1/stamp", |stamp: Option<Value>| {
        let mut stamp = stamp.unwrap();
        stamp["read_at_ms"] = json!(1);
        Ok(stamp)
    })
}

#[test]
fn a_new_instance_downloads_nothing_until_the_copy_is_old() -> Result<()> {
    let host = host(version("one"), json!({}));
    host.start::<JsonWsService>()?;
    publish(host, 200, version("two"));
    assert_eq!(names(&mut host.start()?), ["ToOne"]);
    assert_eq!(host.requests().len(), 1);
    age()?;
    assert_eq!(names(&mut host.start()?), ["ToTwo"]);
    Ok(())
}

#[test]
fn a_document_that_has_not_changed_is_not_parsed_again() -> Result<()> {
    let host = host(version("one"), json!({}));
    host.start::<JsonWsService>()?;
    let marked = String::from_utf8(store::get_bytes("v1/catalog")?.unwrap())?;
    store::set_bytes("v1/catalog", marked.replace("ToOne", "ToMarked"))?;
    age()?;
    for _ in 0..2 {
        assert_eq!(names(&mut host.start()?), ["ToMarked"]);
        assert_eq!(host.requests().len(), 2);
    }
    Ok(())
}

#[test]
fn a_refresh_reaches_every_instance_unless_the_document_is_wrong() -> Result<()> {
    let host = host(version("one"), json!({}));
    let (mut first, mut second): (Api, Api) = (host.start()?, host.start()?);
    publish(host, 200, "{".into());
    assert_fails(first.call("Refresh", json!({})), "as JSON");
    assert_eq!([names(&mut first), names(&mut host.start()?)], [["ToOne"]; 2]);

    publish(host, 200, version("two"));
    assert_eq!(first.call("Refresh", json!({}))?.into_text(), "Offering 1 of 1 operations");
    assert_fails(second.call("ToOne", json!({})), "no method");
    assert_eq!(names(&mut second), ["ToTwo"]);
    Ok(())
}

#[test]
fn the_copy_outlasts_an_outage_but_not_a_refusal() -> Result<()> {
    let host = host(version("one"), json!({}));
    host.start::<JsonWsService>()?;
    age()?;
    publish(host, 401, String::new());
    assert_fails(host.start::<JsonWsService>(), "answered 401");
    publish(host, 503, String::new());
    assert_eq!(names(&mut host.start()?), ["ToOne"]);
    Ok(())
}

#[test]
fn a_catalog_of_another_config_is_never_used() -> Result<()> {
    let paths = json!({ "/x": { "get": {}, "delete": {} } });
    let host = host(with_paths(paths), json!({}));
    host.start::<JsonWsService>()?;
    host.config(json!({ "document": DOCUMENT, "base-url": BASE }));
    assert_eq!(names(&mut host.start()?), ["ToGetX"]);
    Ok(())
}

#[test]
fn a_full_or_damaged_store_costs_only_time() -> Result<()> {
    let host = host(version("one"), json!({}));
    host.start::<JsonWsService>()?;
    store::set_bytes("v1/catalog", "{")?;
    assert_eq!(names(&mut host.store_quota(10).start()?), ["ToOne"]);
    Ok(())
}
