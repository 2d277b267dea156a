//! A request to a service's web module.

use crate::contract::http::{Request, Response};
use crate::sandbox::Instance;
use crate::services::call::{Errand, Run};
use crate::services::error::CallError;

pub struct Page(pub Request);

impl Errand for Page {
    type Answer = Response;

    fn name(&self) -> &str {
        "(web)"
    }

    fn size(&self) -> usize {
        self.0.body.len()
    }

    async fn run(self, run: &Run, instance: &mut Instance) -> Result<Response, CallError> {
        let served = instance.serve(run.terms()?, self.0).await;
        run.returned(served, |response| {
            let headers =
                response.headers.iter().map(|(name, value)| name.len() + value.len() + 32);
            response.body.len() + headers.sum::<usize>()
        })
    }
}
