# One PostgreSQL, with no replica and no backup. To use another, leave this file out and change DOCKET_DB.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: docket-postgres
spec:
  serviceName: docket-postgres
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: docket-postgres}
  template:
    metadata:
      labels: {app.kubernetes.io/name: docket-postgres}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: postgres:15
          # 25 for each of Docket's nodes, with room for more nodes during a rollout.
          args: [-c, max_connections=200]
          ports:
            - {name: postgres, containerPort: 5432}
          env:
            - name: POSTGRES_DB
              value: docket
            - name: POSTGRES_USER
              value: docket
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: docket, key: db-password}
            # A folder inside the volume, whose root may hold lost+found.
            - name: PGDATA
              value: /var/lib/postgresql/data/pgdata
          # No liveness probe, since one could interrupt recovery after a crash.
          readinessProbe:
            exec:
              command: [pg_isready, --host=127.0.0.1, --username=docket]
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: database, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: temporary, mountPath: /tmp}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - name: socket
          emptyDir: {}
        - name: temporary
          emptyDir: {}
        - name: shared-memory
          emptyDir: {medium: Memory, sizeLimit: 256Mi}
  volumeClaimTemplates:
    - metadata:
        name: database
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: docket-postgres
spec:
  selector: {app.kubernetes.io/name: docket-postgres}
  ports:
    - {name: postgres, port: 5432, targetPort: postgres}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: docket-postgres
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: docket-postgres}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: docket}
      ports:
        - port: postgres
