# Two nodes and their PostgreSQL. They need the Secret "docket": see docs/operate/containers.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - docket.yaml
  - postgres.yaml
images:
  - name: docket
    newName: registry.example/docket
    newTag: 0.1.0
