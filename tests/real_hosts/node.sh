# Sourced: puts Node 22.19 or later on the PATH, from conda-forge if the system's is older.
export PATH=$PWD/.hosts/node/bin:$PATH
if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(+(a * 100 + b < 2219))'; then
    command -v micromamba >/dev/null || { echo "This needs Node 22.19 or later. Install that, or micromamba." >&2; exit 1; }
    micromamba create --yes --quiet --prefix "$PWD/.hosts/node" --channel conda-forge nodejs=22
fi
offline=(unshare --net)
[ "$(id -u)" = 0 ] || offline+=(--map-root-user)
