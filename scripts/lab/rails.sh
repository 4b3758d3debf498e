# shellcheck shell=bash disable=SC2154
# The part of scripts/vcluster that gives the hosts further networks. Rail N joins every host's ethN.

# With several rails, UCX may use them all.
if [[ -e $state/rails ]]; then
  transports=("${transports[@]/#UCX_NET_DEVICES=*/UCX_NET_DEVICES=all}")
fi

# slow_rail HOST RAIL RATE
slow_rail() {
  local host=$1 rail=$2 rate=$3
  if ((rail == 0)); then
    limit_link "$host" "$rate"
    return
  fi
  limit "$VCLUSTER-$host" "eth$rail" "$rate" "$deep_queue"
  limit "$fabric" "$host-$rail" "$rate" "$deep_queue"
}

# add_rail_port HOST RAIL: the switch's port is called HOST-RAIL, which 'lose' and 'mtu' take in place of a host.
add_rail_port() {
  local host=$1 rail=$2
  local namespace=$VCLUSTER-$host
  ip -n "$fabric" link add name "$host-$rail" master "rail$rail" up type veth peer name "eth$rail" netns "$namespace"
  ip -n "$namespace" -batch - <<END
link set eth$rail gso_max_segs 8 addrgenmode none
link set eth$rail up
address add ${subnet%.*}.$((100 + rail)).$(number_of "$host")/24 dev eth$rail
END
  # A host answers for each address only on the interface that has it.
  ip netns exec "$namespace" sysctl -q net.ipv4.conf.all.arp_ignore=1
}

# rails COUNT [RATE]
rails() {
  local count=$1 rate=${2:-} rail host
  touch "$state/rails"
  for ((rail = 1; rail < count; rail++)); do
    ip -n "$fabric" link add name "rail$rail" up type bridge
    for host in $(<"$state/hosts"); do
      add_rail_port "$host" "$rail"
      if [[ -n $rate ]]; then
        slow_rail "$host" "$rail" "$rate"
      fi
    done
  done
}
