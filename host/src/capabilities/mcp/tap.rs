//! Listens in on a connection's transport, where messages are still in order.
//!
//! rmcp gives each notification a task of its own, so progress would arrive shuffled, or after the
//! result that it came before.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::RoleClient;
use rmcp::model::{
    ClientJsonRpcMessage, GetExtensions, GetMeta, JsonRpcMessage, ServerJsonRpcMessage,
    ServerNotification,
};
use rmcp::transport::Transport;

use super::underway::{Audience, Underway};

pub struct Tap<T>(pub T, pub Arc<Underway>);

impl<T: Transport<RoleClient>> Transport<RoleClient> for Tap<T> {
    type Error = T::Error;

    fn name() -> Cow<'static, str> {
        T::name()
    }

    fn send(
        &mut self,
        message: ClientJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        if let JsonRpcMessage::Request(it) = &message
            && let Some(audience) = it.request.extensions().get::<Arc<Audience>>()
            && let Some(token) = it.request.get_meta().get_progress_token()
        {
            self.1.attend(it.id.clone(), token, audience);
        }
        self.0.send(message)
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        let message = self.0.receive().await?;
        if let JsonRpcMessage::Notification(it) = &message
            && let ServerNotification::ProgressNotification(it) = &it.notification
            && let Some(audience) = self.1.for_progress(&it.params.progress_token)
        {
            let (line, it) = (audience.line.as_deref(), &it.params);
            audience.call.report_progress(line, it.progress, it.total, it.message.clone());
        }
        Some(message)
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.0.close().await
    }
}
