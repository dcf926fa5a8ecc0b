# The drill's agent: one server and one client, which talk to nothing but loopback.

bind_addr            = "127.0.0.1"
disable_update_check = true
log_level            = "WARN"

# Not Nomad's usual ones, so that the drill cannot reach another agent on this machine.
ports {
  http = 17646
  rpc  = 17647
  serf = 17648
}

advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}

consul {
  # Even with these off it asks this address for its version, so it is given none that can answer.
  address          = "unix:///dev/null"
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}

acl {
  enabled = true
}

server {
  enabled          = true
  bootstrap_expect = 1
}

client {
  enabled           = true
  network_interface = "lo"
  # Some virtual machines do not say how fast they are.
  cpu_total_compute = 4000

  # Only what is listed runs. That leaves out every fingerprinter that asks a cloud's metadata
  # address, Consul or Vault, and the driver that looks for Docker.
  options = {
    "fingerprint.allowlist" = "arch,cgroup,cpu,host,memory,network,nomad,signal,storage"
    "fingerprint.denylist"  = "env_aws,env_azure,env_digitalocean,env_gce,consul,vault"
    "driver.allowlist"      = "raw_exec"
  }
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}
