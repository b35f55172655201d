apiVersion: v1
kind: Service
metadata: {{- include "baton.metadata" . | nindent 2 }}
spec:
  selector: {{- include "baton.selector" . | nindent 4 }}
  ports: [{ name: http, port: 80, targetPort: http }]
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "baton.metadata" $ | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls: [{ hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }} }]
  {{- end }}
  rules:
    - host: {{ required "An ingress needs ingress.host." .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ include "baton.name" $ }}, port: { name: http } } }
{{- end }}
{{- end }}
