;; A service whose every answer lies ready in its memory. `mannequin.rs` fills in the capitals.
(component
  (core module $answers
    (memory (export "memory") PAGES)
    (data (i32.const 0) "IMAGE")
    (func (export "identity") (result i32) i32.const IDENTITY)
    (func (export "initialize") (result i32) i32.const INITIALIZE)
    (func (export "methods") (result i32) i32.const METHODS)
    (func (export "invoke") (param i32 i32 i32 i32) (result i32) i32.const INVOKE)
    (func (export "instructions") (result i32) i32.const INSTRUCTIONS)
    ;; Arguments are never read, so they can all land in one place.
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) i32.const SCRATCH))
  (core instance $core (instantiate $answers))
  (alias core export $core "memory" (core memory $memory))
  (alias core export $core "realloc" (core func $realloc))

  (type $json (option string))
  (type $scope (enum "per-binding" "singleton"))
  (type $lifetime (enum "shared" "session" "call"))
  (type $identity (record
    (field "name" string) (field "version" string) (field "description" string)
    (field "scope" $scope) (field "auto-initialize" (option bool)) (field "lifetime" $lifetime)
    (field "stateless" bool) (field "config-schema" $json) (field "needs" string)
    (field "offers" (list string)) (field "extra" $json)))
  (type $method (record
    (field "name" string) (field "description" string) (field "input-schema" string)
    (field "output-schema" $json) (field "annotations" $json) (field "extra" $json)))
  (type $media (record (field "mime-type" string) (field "data" (list u8))))
  (type $body (variant (case "text" string) (case "blob" (list u8))))
  (type $resource (record
    (field "uri" string) (field "mime-type" (option string)) (field "body" $body)))
  (type $content (variant
    (case "text" string) (case "image" $media) (case "audio" $media) (case "resource" $resource)
    (case "block" string)))
  (type $output (record
    (field "content" (list $content)) (field "structured" $json) (field "extra" $json)))
  (type $kind (enum "invalid" "not-found" "denied" "unavailable" "timed-out" "cancelled" "failed"))
  (type $error (record (field "kind" $kind) (field "message" string) (field "details" $json)))

  (func $identity (result $identity) (canon lift (core func $core "identity") (memory $memory)))
  (func $initialize (result (result (error $error)))
    (canon lift (core func $core "initialize") (memory $memory)))
  (func $methods (result (result (list $method) (error $error)))
    (canon lift (core func $core "methods") (memory $memory)))
  (func $invoke (param "method" string) (param "arguments" string)
    (result (result $output (error $error)))
    (canon lift (core func $core "invoke") (memory $memory) (realloc $realloc)))
  (func $instructions (result string)
    (canon lift (core func $core "instructions") (memory $memory)))

  (instance $service
    (export "scope" (type $scope)) (export "lifetime" (type $lifetime))
    (export "service-identity" (type $identity)) (export "method" (type $method))
    (export "media" (type $media)) (export "resource-body" (type $body))
    (export "embedded-resource" (type $resource)) (export "content" (type $content))
    (export "output" (type $output)) (export "error-kind" (type $kind))
    (export "error" (type $error))
    (export "identity" (func $identity)) (export "initialize" (func $initialize))
    (export "methods" (func $methods)) (export "invoke" (func $invoke)))
  (export "paddock:service/service@0.1.0" (instance $service))
  (instance $instructions (export "instructions" (func $instructions)))
  (export "paddock:service/instructions@0.1.0" (instance $instructions)))
