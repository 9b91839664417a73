listen:
  host: 0.0.0.0
auth:
  ticketSecretFile: /etc/tickgate-secrets/ticketSecret
admin:
  tokenFile: /etc/tickgate-secrets/adminToken
demo:
  enabled: false
cluster:
  discovery: kubernetes
  service: tickgate-cluster
  port: 5701
  busPort: 5702
  majority: 2 # more than half of the most pods there can be
  backups: 1 # at least the most pods there can be, less the majority
profiles:
  default:
    maxPlayers: 2
    tickRate: 10
