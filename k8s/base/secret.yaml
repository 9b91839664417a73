# Empty on purpose: no pod starts until you add the keys ticketSecret and adminToken,
# and applying this again keeps them.
apiVersion: v1
kind: Secret
metadata:
  name: tickgate
type: Opaque
