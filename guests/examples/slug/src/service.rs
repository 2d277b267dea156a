#[derive(Default)]
struct SlugService;

/// Names pages.
#[paddock_sdk::service(stateless)]
impl SlugService {
    /// Turns a title into the last part of a URL.
    #[method(read_only)]
    pub fn to_slug(
        &self,
        /// The page's title.
        title: &str,
    ) -> String {
        crate::slug(title)
    }
}
