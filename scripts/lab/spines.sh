# shellcheck shell=bash disable=SC2154
# The part of scripts/vcluster that builds a fat tree with static routes.
#
# Each leaf has one cable to each spine. As on InfiniBand, a switch forwards by the destination alone. The head keeps
# its own switch and its own cable to each leaf, which stand for the management network.

# add_cable LEAF SPINE: its ports neither learn nor flood, so the loops between the spines do no harm.
add_cable() {
  local up=$1-$2 down=$2-$1 port
  ip -n "$fabric" link add name "$up" master "$1" type veth peer name "$down"
  ip -n "$fabric" link set "$down" master "$2"
  for port in "$up" "$down"; do
    bridge -n "$fabric" link set dev "$port" learning off flood off mcast_flood off bcast_flood off
    ip -n "$fabric" link set "$port" up
  done
  echo "cable $1:up${2#spine} $2:down${1#leaf}"
}

# forward PORT HOST: the switch that has PORT sends there whatever is for HOST.
forward() { bridge -n "$fabric" fdb replace "$(mac_of "$2")" dev "$1" master static sticky; }

# route_host HOST LEAF SPINE LEAVES: all the other leaves reach the host through that spine.
route_host() {
  local host=$1 leaf=$2 spine=$3 other
  forward "$host" "$host"
  forward "$leaf-down" "$host"
  forward "$spine-$leaf" "$host"
  echo "route $spine:down${leaf#leaf} $host"
  for other in $(seq -f leaf%g "$4"); do
    if [[ $other != "$leaf" ]]; then
      forward "$other-$spine" "$host"
      echo "route $other:up${spine#spine} $host"
    fi
  done
}

# route_leaf LEAF LEAVES SPINES: the leaf's hosts take the spines in turn.
route_leaf() {
  local leaf=$1 members host turn=0
  members=$(sed -n "s/^SwitchName=$leaf Nodes=//p" "$state/topology.conf")
  echo "hosts $leaf $members"
  for host in ${members//,/ }; do
    route_host "$host" "$leaf" "spine$((1 + turn % $3))" "$2"
    turn=$((turn + 1))
  done
}

spines() {
  local leaf_count=$1 spine_count=$2 rate=${3:-}
  local leaf spine
  leaves "$leaf_count"
  for spine in $(seq -f spine%g "$spine_count"); do
    ip -n "$fabric" link add name "$spine" up type bridge
    for leaf in $(seq -f leaf%g "$leaf_count"); do
      add_cable "$leaf" "$spine"
      if [[ -n $rate ]]; then
        slow_cable "$leaf" "$spine" "$rate"
      fi
    done
  done >"$state/routes"
  for leaf in $(seq -f leaf%g "$leaf_count"); do
    route_leaf "$leaf" "$leaf_count" "$spine_count"
  done >>"$state/routes"
}

slow_cable() {
  limit "$fabric" "$1-$2" "$3" "$deep_queue"
  limit "$fabric" "$2-$1" "$3" "$deep_queue"
}

lose_cable() { drop oifname "{ $1-$2, $2-$1 }" numgen random mod 10000 lt "$3"; }
