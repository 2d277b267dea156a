//! Connects the functions with reserved names, such as `initialize`, to the `Service` trait.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{FnArg, Ident, Result, Signature, Type};

use crate::syntax::{check_callable, refuse};

const PAIRS: [(&str, &str); 4] = [
    ("resources", "read_resource"),
    ("resource_templates", "read_resource"),
    ("prompts", "get_prompt"),
    ("get_prompt", "prompts"),
];

#[derive(Default)]
pub struct Hooks {
    /// Functions of the `Service` trait, in place of its defaults.
    pub overrides: Vec<TokenStream>,
    /// The optional WIT interfaces that the hooks implement.
    pub offers: Vec<&'static str>,
    pub dynamic_methods: Option<Ident>,
    pub invoke_dynamic: Option<Ident>,
    config: Option<Type>,
    names: Vec<Ident>,
}

impl Hooks {
    /// Takes the function if it is a hook, and says whether it was.
    pub fn read(&mut self, signature: &Signature) -> Result<bool> {
        let name = &signature.ident;
        let (parameter_counts, form) = match name.to_string().as_str() {
            "initialize" => {
                self.read_initialize(signature);
                (0..=1, "(&mut self)` or `fn initialize(&mut self, config: YourConfig)")
            }
            "instructions" => {
                self.offer("instructions");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn instructions(&mut self) -> ::std::string::String {
                        ::std::string::String::from(Self::#name(self))
                    }
                });
                (0..=0, "(&self) -> String")
            }
            "stop" => {
                self.offer("stop");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn stop(&mut self) { Self::#name(self) }
                });
                (0..=0, "(&mut self)")
            }
            "dynamic_methods" => {
                self.dynamic_methods = Some(name.clone());
                (1..=1, "(&mut self, declared: Vec<Method>) -> Result<Vec<Method>>")
            }
            "invoke_dynamic" => {
                self.invoke_dynamic = Some(name.clone());
                (2..=2, "(&mut self, method: &str, arguments: &str) -> Result<Output>")
            }
            "resources" | "resource_templates" => {
                self.read_list(name, "resources");
                (0..=0, "(&self) -> Result<Vec<Resource>>")
            }
            "read_resource" => {
                self.offer("resources");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn read_resource(
                        &mut self,
                        uri: &str,
                    ) -> ::paddock_sdk::Result<::std::vec::Vec<::paddock_sdk::Content>> {
                        Self::#name(self, uri)
                    }
                });
                (1..=1, "(&self, uri: &str) -> Result<Vec<Content>>")
            }
            "prompts" => {
                self.read_list(name, "prompts");
                (0..=0, "(&self) -> Result<Vec<Prompt>>")
            }
            "get_prompt" => {
                self.offer("prompts");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn get_prompt(
                        &mut self,
                        name: &str,
                        arguments: &str,
                    ) -> ::paddock_sdk::Result<::std::string::String> {
                        let arguments = ::paddock_sdk::__private::parse_arguments(arguments)?;
                        ::paddock_sdk::__private::to_json(&Self::#name(self, name, arguments)?)
                    }
                });
                (2..=2, "(&self, name: &str, arguments: YourArguments) -> Result<Messages>")
            }
            "wake" => {
                self.offer("wake");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn wake(
                        &mut self,
                        wake_up: ::paddock_sdk::timers::WakeUp,
                    ) -> ::paddock_sdk::Result<()> {
                        Self::#name(self, wake_up)
                    }
                });
                (1..=1, "(&mut self, wake_up: timers::WakeUp) -> Result<()>")
            }
            "web" => {
                self.offer("web");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn web(
                        &mut self,
                        request: ::paddock_sdk::web::Request,
                    ) -> ::paddock_sdk::Result<::paddock_sdk::web::Response> {
                        Self::#name(self, request)
                    }
                });
                (1..=1, "(&mut self, request: web::Request) -> Result<web::Response>")
            }
            _ => return Ok(false),
        };
        if signature.receiver().is_none()
            || !parameter_counts.contains(&(signature.inputs.len() - 1))
        {
            return refuse(name, &format!("the host calls this as `fn {name}{form}`"));
        }
        check_callable(signature)?;
        self.names.push(name.clone());
        Ok(true)
    }

    /// Refuses a hook that is of no use without another.
    pub fn check_pairs(&self) -> Result<()> {
        let find = |wanted: &str| self.names.iter().find(|name| *name == wanted);
        for (hook, needed) in PAIRS {
            if let (Some(alone), None) = (find(hook), find(needed)) {
                return refuse(alone, &format!("the hook `{hook}` needs `{needed}` beside it"));
            }
        }
        Ok(())
    }

    fn offer(&mut self, interface: &'static str) {
        if !self.offers.contains(&interface) {
            self.offers.push(interface);
        }
    }

    fn read_list(&mut self, name: &Ident, interface: &'static str) {
        self.offer(interface);
        self.overrides.push(quote_spanned! {name.span()=>
            fn #name(&mut self) -> ::paddock_sdk::Result<::std::string::String> {
                let entries: ::std::vec::Vec<_> = Self::#name(self)?;
                ::paddock_sdk::__private::to_json(&entries)
            }
        });
    }

    fn read_initialize(&mut self, signature: &Signature) {
        if let Some(FnArg::Typed(config)) = signature.inputs.last() {
            self.config = Some((*config.ty).clone());
        }
        let name = &signature.ident;
        let config = self.config.as_ref().map(|_| quote!(::paddock_sdk::binding::config()?));
        self.overrides.push(quote_spanned! {name.span()=>
            fn initialize(&mut self) -> ::paddock_sdk::Result<()> {
                ::paddock_sdk::__private::Initialized::into_result(Self::#name(self, #config))
            }
        });
    }

    pub fn config_schema(&self) -> TokenStream {
        match &self.config {
            Some(config) => quote!(Some(::paddock_sdk::__private::input_schema::<#config>())),
            None => quote!(None),
        }
    }
}
