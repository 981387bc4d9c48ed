resources:
- doors.yaml
- paths.yaml
