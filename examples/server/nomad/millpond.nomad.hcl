# A fleet of the server example. docs/fleet.md has the steps.

variable "server" {
  description = "The path of the server's program, on every node."
  type        = string
}

variable "folder" {
  description = "Where rooms are kept: the same storage, mounted on every node."
  type        = string
}

variable "count" {
  type    = number
  default = 3
}

variable "cpu" {
  description = "MHz to reserve for each server."
  type        = number
  default     = 1000
}

variable "flags" {
  description = "More of them for `server serve`, such as --level."
  type        = list(string)
  default     = []
}

job "millpond" {
  group "rooms" {
    count = var.count

    # Each server listens on its node's `network_interface`.
    network {
      port "game" {}
      port "admin" {}
    }

    # A rolling update and a drain each take one server at a time, so that its rooms have peers to go to.
    update {
      max_parallel     = 1
      min_healthy_time = "2s"
      auto_revert      = true
    }

    migrate {
      max_parallel     = 1
      min_healthy_time = "2s"
    }

    # A server that starts again frees the rooms that it had, so that should be soon.
    restart {
      delay    = "250ms"
      attempts = 3
      interval = "5m"
      mode     = "fail"
    }

    service {
      name     = "millpond"
      port     = "game"
      provider = "nomad"

      check {
        type     = "http"
        port     = "admin"
        path     = "/health"
        interval = "2s"
        timeout  = "2s"

        check_restart {
          limit = 20
        }
      }
    }

    # For Prometheus's nomad_sd_configs.
    service {
      name     = "millpond-metrics"
      port     = "admin"
      provider = "nomad"
    }

    task "server" {
      driver       = "raw_exec"
      kill_signal  = "SIGTERM"
      kill_timeout = "30s"

      config {
        command = var.server
        args = concat(
          ["serve", var.folder, "${NOMAD_ADDR_game}", "--admin", "${NOMAD_ADDR_admin}", "--nomad"],
          var.flags,
        )
      }

      # Its token for the locks.
      identity {
        env = true
      }

      template {
        destination = "secrets/env"
        env         = true
        data        = <<-END
          MILLPOND_SECRET={{ with nomadVar "nomad/jobs/millpond" }}{{ .secret.Value | toJSON }}{{ end }}
        END
      }

      resources {
        cpu    = var.cpu
        memory = 512
      }
    }
  }
}
