//! The bindings generated from the contract.

wit_bindgen::generate!({
    path: "wit",
    world: "full",
    pub_export_macro: true,
    default_bindings_module: "::paddock_sdk::wit",
    additional_derives: [PartialEq, Eq],
});
