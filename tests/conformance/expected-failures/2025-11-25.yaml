server:
  # A service cannot use the client's model: Paddock does not offer sampling.
  - tools-call-sampling
