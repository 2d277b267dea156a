use super::TemplateNameService;

#[test]
fn a_greeting_is_counted() {
    let mut service = TemplateNameService::default();
    assert_eq!(service.to_greet("Ada"), "Hello, Ada!");
    assert_eq!(service.to_count_greetings(), 1);
}
