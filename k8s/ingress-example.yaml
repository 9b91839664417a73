# For ingress-nginx. Change the host, and give other controllers timeouts as long as these.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tickgate
  annotations:
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
spec:
  ingressClassName: nginx
  tls:
    - hosts: [play.example.com]
      secretName: tickgate-tls
  rules:
    - host: play.example.com
      http:
        paths:
          - path: /ws
            pathType: Exact
            backend:
              service:
                name: tickgate-ws
                port: {name: ws}
