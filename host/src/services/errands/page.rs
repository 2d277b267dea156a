//! A request to a service's web module.

use crate::contract::http::{Request, Response};
use crate::sandbox::Instance;
use crate::services::call::{Errand, Run};
use crate::services::clients::Access;
use crate::services::error::{CallError, CallErrorKind};

pub struct Page {
    pub request: Request,
    /// Whether it came with no token.
    pub is_public: bool,
}

impl Errand for Page {
    type Answer = Response;

    fn name(&self) -> &str {
        "(web)"
    }

    fn size(&self) -> usize {
        self.request.body.len()
    }

    fn is_allowed(&self, access: &Access, binding: &str) -> bool {
        self.is_public || access.has_all_of(binding)
    }

    async fn run(self, run: &Run, instance: &mut Instance) -> Result<Response, CallError> {
        // Again, since a reload may have closed the route while it waited.
        let path = self.request.url.split('?').next().unwrap_or_default();
        if self.is_public && !run.service.tenant.is_public(path) {
            return Err(CallError::new(CallErrorKind::Denied, "this route is not public"));
        }
        let served = instance.serve(run.terms()?, self.request).await;
        run.returned(served, |response| {
            let headers =
                response.headers.iter().map(|(name, value)| name.len() + value.len() + 32);
            response.body.len() + headers.sum::<usize>()
        })
    }
}
