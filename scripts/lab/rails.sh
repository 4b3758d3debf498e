# shellcheck shell=bash disable=SC2154
# The part of scripts/vcluster that gives the hosts further networks.

rails() { :; }
slow_rail() { :; }
