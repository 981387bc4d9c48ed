apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-cache
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "cache.labels" . | nindent 4 }}
  ports:
  - port: {{ .Values.service.port }}
