server:
  # A service cannot use the client's model: Paddock does not offer sampling.
  - input-required-result-basic-sampling
  # A service's files are those that its binding grants, so it never sees the client's roots.
  - input-required-result-basic-list-roots
  # It wants a question, sampling and roots in one round.
  - input-required-result-multiple-input-requests
  # Its client can only sample, and expects to be asked to. The fixture's question is declined.
  - input-required-result-capability-check
  # These two want a tool that insists on sampling. The scenario's other checks pass.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
