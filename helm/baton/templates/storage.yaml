apiVersion: v1
kind: ConfigMap
metadata: {{- include "baton.metadata" . | nindent 2 }}
data:
  baton.toml: {{ quote .Values.settings }}
{{- if not (or .Values.postgres.existingSecret .Values.persistence.existingClaim) }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {{- include "baton.metadata" . | nindent 2 }}
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: { requests: { storage: {{ quote .Values.persistence.size }} } }
{{- end }}
