# What the server adds
# Eight lines go in. See the object that would be stored.
# #/inspect?tab=stored
apiVersion: v1
kind: Pod
metadata:
  name: shell
spec:
  containers:
  - name: shell
    image: busybox
