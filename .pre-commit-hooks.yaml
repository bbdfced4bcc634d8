- id: vaultkit
  name: vaultkit
  description: Refuse a commit that adds an error or a secret to the vault.
  entry: vaultkit hook pre-commit
  args: [--vault, .]
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
