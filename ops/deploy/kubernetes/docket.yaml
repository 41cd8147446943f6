apiVersion: apps/v1
kind: Deployment
metadata:
  name: docket
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: docket}
  template:
    metadata:
      labels: {app.kubernetes.io/name: docket}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set DOCKET_* variables for each Service of such a name, which Docket reads as settings.
      enableServiceLinks: false
      # The pause before SIGTERM, and the minute that a node may need after it.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: docket}
      containers:
        - name: docket
          image: docket
          ports:
            # Other pods forward commands to this port too, at the pod's own address.
            - {name: http, containerPort: 8080}
          env:
            - name: DOCKET_DB
              value: jdbc:postgresql://docket-postgres/docket
            - name: DOCKET_DB_USER
              value: docket
            - name: DOCKET_DB_PASSWORD
              valueFrom:
                secretKeyRef: {name: docket, key: db-password}
            - name: DOCKET_JWT_SECRET
              valueFrom:
                secretKeyRef: {name: docket, key: jwt-secret}
            - name: DOCKET_CHECKPOINT_KEY
              value: /etc/docket/checkpoint.key
          # The port opens after any migration and rebuild, which get an hour.
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 1
            failureThreshold: 3600
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # This page needs no database, so an outage of the database restarts nothing.
          livenessProbe:
            httpGet: {path: /console/, port: http}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          lifecycle:
            # The Service stops sending requests before the port closes.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: temporary, mountPath: /tmp}
            - {name: checkpoint-key, mountPath: /etc/docket, readOnly: true}
      volumes:
        - name: data
          emptyDir: {}
        - name: temporary
          emptyDir: {}
        - name: checkpoint-key
          secret:
            secretName: docket
            items:
              - {key: checkpoint.key, path: checkpoint.key}
---
apiVersion: v1
kind: Service
metadata:
  name: docket
spec:
  selector: {app.kubernetes.io/name: docket}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: docket
spec:
  maxUnavailable: 1
  # During an outage of the database no node is ready, and that must not block a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: docket}
