image:
  # Build it from the Dockerfile, and push it where your cluster can pull it.
  repository: baton
  # The default is the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs PostgreSQL.
replicas: 1

# The text of baton.toml. Keep tokens out of it.
settings: ""

# An existing Secret whose keys are variables, such as BATON_API_TOKEN and BATON_MODEL__API_KEY.
existingSecret: ""

# Existing Secrets that hold each URL. Without PostgreSQL, Baton uses SQLite on the volume below.
postgres:
  existingSecret: ""
  key: url
redis:
  existingSecret: ""
  key: url

# For SQLite. The claim is kept when the release is uninstalled.
persistence:
  existingClaim: ""
  storageClass: ""
  size: 10Gi

# For your documents.
extraVolumes: []
extraVolumeMounts: []

resources:
  requests: { cpu: 250m, memory: 256Mi }
  limits: { memory: 1Gi }

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  targetCPU: 70

# Also sets public_url.
ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  annotations: {}

# A ServiceMonitor and example alerts, for the Prometheus Operator. It needs BATON_API_TOKEN in existingSecret.
monitoring:
  enabled: false
  labels: {}

nodeSelector: {}
tolerations: []
affinity: {}
