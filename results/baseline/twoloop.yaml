# The settings of `npm run nightly` (docs/gates.md). After a change here, record a new baseline:
#   npm run nightly -- --update
suite: airline
tasks: dev
harness: [reference, elm, noop]
model: oracle
regress:
  # Peak RSS has no tolerance here because it varies with the machine. The gate's limit still holds.
  turns: 0.1
