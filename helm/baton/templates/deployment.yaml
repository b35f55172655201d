{{- if and (include "baton.several" .) (not .Values.postgres.existingSecret) }}
{{- fail "SQLite serves one replica. For more, or for autoscaling, set postgres.existingSecret." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "baton.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    {{- if .Values.postgres.existingSecret }}
    rollingUpdate: { maxUnavailable: 0 }
    {{- else }}
    type: Recreate
    {{- end }}
  selector:
    matchLabels: {{- include "baton.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "baton.selector" . | nindent 8 }}
      annotations:
        checksum/settings: {{ .Values.settings | sha256sum | quote }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: baton
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          ports: [{ name: http, containerPort: 8080 }]
          {{- with .Values.existingSecret }}
          envFrom: [{ secretRef: { name: {{ quote . }} } }]
          {{- end }}
          env:
            - { name: BATON_CONFIG, value: /etc/baton/baton.toml }
            - { name: BATON_LOG_FORMAT, value: json }
            {{- if .Values.ingress.enabled }}
            - { name: BATON_PUBLIC_URL, value: "http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}" }
            {{- end }}
            {{- range $name, $secret := dict "BATON_DATABASE_URL" .Values.postgres "BATON_REDIS_URL" .Values.redis }}
            {{- if $secret.existingSecret }}
            - name: {{ $name }}
              valueFrom:
                secretKeyRef: { name: {{ quote $secret.existingSecret }}, key: {{ quote $secret.key }} }
            {{- end }}
            {{- end }}
          # The first start indexes every document, which may take up to an hour.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, failureThreshold: 1800 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, timeoutSeconds: 5 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, timeoutSeconds: 3, periodSeconds: 5 }
          # Requests keep coming until every proxy has heard that the pod is ending.
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          resources: {{ toJson .Values.resources }}
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: scratch, mountPath: /tmp }
            - { name: settings, mountPath: /etc/baton, readOnly: true }
            {{- range .Values.extraVolumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - name: data
          {{- if .Values.postgres.existingSecret }}
          emptyDir: {}
          {{- else }}
          persistentVolumeClaim: { claimName: {{ .Values.persistence.existingClaim | default (include "baton.name" .) | quote }} }
          {{- end }}
        - { name: scratch, emptyDir: {} }
        - { name: settings, configMap: { name: {{ include "baton.name" . }} } }
        {{- range .Values.extraVolumes }}
        - {{ toJson . }}
        {{- end }}
