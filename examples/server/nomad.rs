//! What the server asks of Nomad, through its Task API: a lock for each room, and who its peers are.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use http_body_util::BodyExt;
use hyper::{Method, Request, StatusCode, header};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

const TIME_TO_ANSWER: Duration = Duration::from_secs(5);
/// An agent refuses a client with more than 100 connections.
const MOST_REQUESTS: usize = 48;

pub struct Nomad {
    socket: PathBuf,
    token: String,
    /// It names the service and the variables too.
    job: String,
    namespace: String,
    /// Where clients reach this server.
    address: String,
    lock_time: Duration,
    /// A file for each lock that is held, with its id. It outlives the process.
    held: PathBuf,
    requests: Semaphore,
}

pub enum Claim {
    Ours(Lock),
    /// With its owner's address, unless that has just let go.
    Theirs(Option<String>),
}

/// It is renewed until it is dropped.
pub struct Lock {
    id: String,
    pub tenure: Tenure,
    _renewing: AbortOnDropHandle<()>,
}

/// The time until which Nomad gives a lock to nobody else.
#[derive(Clone)]
pub struct Tenure(watch::Receiver<Instant>);

impl Tenure {
    pub fn holds(&self) -> bool {
        Instant::now() < *self.0.borrow()
    }
}

impl Nomad {
    pub fn from_env(address: String, lock_time: Duration) -> Result<Self> {
        let variable = |name| {
            env::var(name).with_context(|| format!("{name} is not set: run it with the job file"))
        };
        let secrets = PathBuf::from(variable("NOMAD_SECRETS_DIR")?);
        let (socket, held) =
            (secrets.join("api.sock"), PathBuf::from(variable("NOMAD_TASK_DIR")?).join("locks"));
        fs::create_dir_all(&held)?;
        let (token, job, namespace) =
            (variable("NOMAD_TOKEN")?, variable("NOMAD_JOB_ID")?, variable("NOMAD_NAMESPACE")?);
        Ok(Self {
            socket,
            token,
            job,
            namespace,
            address,
            lock_time,
            held,
            requests: Semaphore::new(MOST_REQUESTS),
        })
    }

    /// Nomad starts a task again only once its process has ended. So that one's locks can be let go
    /// at once, where they would take 20 seconds to run out.
    pub async fn release_those_of_a_crash(&self) -> Result<()> {
        let releases = fs::read_dir(&self.held)?.flatten().map(async |file| {
            let (room, id) =
                (file.file_name().to_string_lossy().into_owned(), fs::read_to_string(file.path())?);
            self.release_id(&room, &id).await
        });
        for error in
            futures_util::future::join_all(releases).await.into_iter().filter_map(Result::err)
        {
            println!("a lock from before the restart is left to run out: {error:#}");
        }
        Ok(())
    }

    pub async fn claim(self: &Arc<Self>, room: &str) -> Result<Claim> {
        let (path, asked) = (self.variable(room), Instant::now());
        let lock = json!({ "TTL": format!("{}s", self.lock_time.as_secs()), "LockDelay": "1s" });
        let body = json!({ "Items": { "address": self.address }, "Lock": lock });
        let Some(variable) =
            self.call(Method::PUT, format!("{path}?lock-acquire"), Some(body)).await?
        else {
            let variable = self.call(Method::GET, path, None).await?;
            return Ok(Claim::Theirs(
                variable.and_then(|it| it["Items"]["address"].as_str().map(Into::into)),
            ));
        };
        let id = variable["Lock"]["ID"].as_str().context("Nomad gave no lock")?.to_owned();
        fs::write(self.held.join(room), &id)?;
        let (extend, expiry) = watch::channel(asked + self.lock_time);
        let renewing = tokio::spawn(self.clone().keep_renewing(path, id.clone(), extend));
        Ok(Claim::Ours(Lock {
            id,
            tenure: Tenure(expiry),
            _renewing: AbortOnDropHandle::new(renewing),
        }))
    }

    async fn keep_renewing(
        self: Arc<Self>,
        path: String,
        id: String,
        expiry: watch::Sender<Instant>,
    ) {
        let body = json!({ "Lock": { "ID": id } });
        loop {
            sleep(self.lock_time / 4).await;
            let asked = Instant::now();
            match self.call(Method::PUT, format!("{path}?lock-renew"), Some(body.clone())).await {
                Ok(Some(_)) => _ = expiry.send(asked + self.lock_time),
                Ok(None) => return expiry.send(asked).unwrap_or(()),
                Err(error) => println!("cannot renew {path}: {error:#}"),
            }
        }
    }

    pub async fn release(&self, room: &str, Lock { id, .. }: Lock) -> Result<()> {
        self.release_id(room, &id).await
    }

    async fn release_id(&self, room: &str, id: &str) -> Result<()> {
        let (path, body) = (self.variable(room), json!({ "Lock": { "ID": id } }));
        let released = self.call(Method::PUT, format!("{path}?lock-release"), Some(body)).await;
        fs::remove_file(self.held.join(room))?;
        if let Some(variable) = released? {
            // Unless another has it by now.
            self.call(Method::DELETE, format!("{path}?cas={}", variable["ModifyIndex"]), None)
                .await?;
        }
        Ok(())
    }

    /// The addresses of the job's other servers.
    pub async fn peers(&self) -> Result<Vec<String>> {
        let services = self.call(Method::GET, format!("/v1/service/{}", self.job), None).await?;
        let address = |service: &Value| {
            let (host, port) =
                (service["Address"].as_str()?.parse().ok()?, service["Port"].as_u64()?);
            Some(std::net::SocketAddr::new(host, port.try_into().ok()?).to_string())
        };
        let all = services.iter().filter_map(Value::as_array).flatten().filter_map(address);
        Ok(all.filter(|address| *address != self.address).collect())
    }

    fn variable(&self, room: &str) -> String {
        format!("/v1/var/{}/rooms/{room}", self.job)
    }

    /// `None` if there is no such thing, or another holds its lock.
    async fn call(
        &self,
        method: Method,
        path: String,
        body: Option<Value>,
    ) -> Result<Option<Value>> {
        let namespace = &self.namespace;
        let request = Request::builder()
            .method(method)
            .uri(format!(
                "{path}{}namespace={namespace}",
                if path.contains('?') { '&' } else { '?' }
            ))
            .header(header::HOST, "localhost")
            .header("X-Nomad-Token", &self.token)
            .body(body.map_or(String::new(), |body| body.to_string()))?;
        let _turn = self.requests.acquire().await?;
        let exchange = async {
            let (mut sender, connection) =
                hyper::client::conn::http1::handshake(TokioIo::new(self.connect().await?)).await?;
            let _connection = AbortOnDropHandle::new(tokio::spawn(connection));
            let answer = sender.send_request(request).await?;
            anyhow::Ok((answer.status(), answer.into_body().collect().await?.to_bytes()))
        };
        let (status, bytes) =
            timeout(TIME_TO_ANSWER, exchange).await.context("Nomad is silent")??;
        if matches!(status, StatusCode::NOT_FOUND | StatusCode::CONFLICT) {
            return Ok(None);
        }
        ensure!(
            status != StatusCode::FORBIDDEN,
            "Nomad forbids {path}: apply policy.hcl to the job"
        );
        if !status.is_success() {
            bail!("Nomad answers {status}: {}", String::from_utf8_lossy(&bytes));
        }
        Ok(Some(if bytes.is_empty() { Value::Null } else { serde_json::from_slice(&bytes)? }))
    }

    #[cfg(unix)]
    async fn connect(&self) -> Result<tokio::net::UnixStream> {
        let socket = tokio::net::UnixStream::connect(&self.socket).await;
        socket.with_context(|| format!("cannot reach Nomad at {}", self.socket.display()))
    }

    #[cfg(not(unix))]
    async fn connect(&self) -> Result<tokio::net::TcpStream> {
        bail!("cannot reach {} on this system", self.socket.display())
    }
}
