//! Connects the functions with reserved names, such as `initialize`, to the `Service` trait.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{FnArg, Ident, Result, Signature, Type};

use crate::syntax::{check_callable, refuse};

#[derive(Default)]
pub struct Hooks {
    /// Functions of the `Service` trait, in place of its defaults.
    pub overrides: Vec<TokenStream>,
    /// The optional WIT interfaces that the hooks implement.
    pub offers: Vec<&'static str>,
    pub dynamic_methods: Option<Ident>,
    pub invoke_dynamic: Option<Ident>,
    config: Option<Type>,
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
                self.offers.push("instructions");
                self.overrides.push(quote_spanned! {name.span()=>
                    fn instructions(&mut self) -> ::std::string::String {
                        ::std::string::String::from(Self::#name(self))
                    }
                });
                (0..=0, "(&self) -> String")
            }
            "stop" => {
                self.offers.push("stop");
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
            _ => return Ok(false),
        };
        if signature.receiver().is_none()
            || !parameter_counts.contains(&(signature.inputs.len() - 1))
        {
            return refuse(name, &format!("the host calls this as `fn {name}{form}`"));
        }
        check_callable(signature)?;
        Ok(true)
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
