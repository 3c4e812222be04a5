//! The way to the app: its name, a proxy, and its certificate.

#[cfg(unix)]
use std::io::BufReader;
use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, KeyPair, date_time_ymd};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_rustls::rustls::{ServerConfig, ServerConnection, version};

use crate::support::*;

/// As `openssl req -x509` makes one: its own issuer, and marked as an authority.
fn self_signed(common_name: &str, alt_names: &[&str], years: [i32; 2]) -> Certificates {
    let names = Vec::from_iter(alt_names.iter().map(ToString::to_string));
    let mut params = CertificateParams::new(names).unwrap();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, common_name);
    [params.not_before, params.not_after] = years.map(|year| date_time_ymd(year, 1, 1));
    let key = KeyPair::generate().unwrap();
    let pem = params.self_signed(&key).unwrap().pem();
    Certificates { authority: pem.clone(), server: pem, key: key.serialize_pem() }
}

const VALID: [i32; 2] = [2000, 2200];

fn send(url: &str, trusted: &str, variables: &[(&str, &str)]) -> Ran {
    let home = Home::for_snapex();
    home.file("ca.pem", trusted);
    let mut command = home.command(&format!("send {url} --sample invoice.paid --ca-file ca.pem"));
    Ran::of(command.envs(variables.iter().copied()))
}

#[test]
fn a_servers_own_certificate_may_be_the_ca_file() {
    for certificates in
        [self_signed("x", &["localhost"], VALID), self_signed("LocalHost", &[], VALID)]
    {
        let app = App::over_tls(&certificates);
        send(&app.url, &certificates.server, &[]).ends_with(0);
        assert_eq!(app.received().len(), 1);
    }
}

#[test]
fn such_a_certificate_is_still_checked() {
    for (certificates, cause) in [
        (self_signed("localhost", &["shop.test"], VALID), "does not list this host"),
        (self_signed("shop.test", &[], VALID), "does not list this host"),
        (self_signed("x", &["localhost"], [2000, 2001]), "it has expired"),
        (self_signed("x", &["localhost"], [2199, 2200]), "it is not valid yet"),
    ] {
        let app = App::over_tls(&certificates);
        assert_has(&send(&app.url, &certificates.server, &[]).ends_with(1).text(), cause);
        assert_eq!(app.received(), []);
    }
    let [served, namesake] = [(); 2].map(|()| self_signed("x", &["localhost"], VALID));
    let refused = send(&App::over_tls(&served).url, &namesake.server, &[]).ends_with(1);
    assert_has(&refused.text(), "not from an authority that this computer trusts");
}

#[test]
fn a_server_must_hold_the_key_of_the_named_certificate() {
    let [named, other] = [(); 2].map(|()| self_signed("x", &["localhost"], VALID));
    for version in [&version::TLS12, &version::TLS13] {
        let algorithms = hookloupe::net::tls::algorithms();
        let key = PrivateKeyDer::from_pem_slice(other.key.as_bytes()).unwrap();
        let key = algorithms.key_provider.load_private_key(key).unwrap();
        let chain = vec![CertificateDer::from_pem_slice(named.server.as_bytes()).unwrap()];
        let config = ServerConfig::builder_with_provider(algorithms)
            .with_protocol_versions(&[version])
            .unwrap()
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(CertifiedKey::new(chain, key))));
        let url = serve_once(move |mut stream| {
            _ = ServerConnection::new(config.into()).unwrap().complete_io(&mut stream);
        });
        assert_has(&send(&url, &named.server, &[]).ends_with(1).text(), "with its key, is wrong");
    }
}

/// An https URL whose first connection goes to `serve`.
fn serve_once(serve: impl FnOnce(TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://localhost:{}", listener.local_addr().unwrap().port());
    std::thread::spawn(move || serve(listener.accept().unwrap().0));
    url
}

#[test]
fn a_failed_handshake_is_put_in_words() {
    let trusted = Certificates::generate().authority;
    for (answer, cause) in [
        (&b"HTTP/1.1 400 Bad Request\r\n\r\n"[..], "is not TLS"),
        (b"\x15\x03\x03\x00\x02\x02\x46", "share no TLS version"),
        (b"\x15\x03\x03\x00\x02\x02\x50", "TLS alert 80"),
    ] {
        let url = serve_once(move |mut stream| {
            stream.write_all(answer).unwrap();
            _ = std::io::copy(&mut stream, &mut std::io::sink());
        });
        assert_has(&send(&url, &trusted, &[]).ends_with(1).text(), cause);
    }
}

#[test]
fn loopback_has_many_names_and_no_proxy() {
    let hosts = ["localhost", "127.0.0.1", "shop.eu.localhost"];
    let certificates = self_signed("x", &hosts, VALID);
    let (secure, plain, proxy) = (App::over_tls(&certificates), App::accepting(), App::accepting());
    for host in hosts {
        for url in
            [format!("https://{host}:{}", secure.port), format!("http://{host}:{}", plain.port)]
        {
            send(&url, &certificates.server, &[("ALL_PROXY", &proxy.url)]).ends_with(0);
        }
    }
    assert_eq!(proxy.received(), []);
    assert_eq!(plain.received()[2].header("host").unwrap(), format!("{}:{}", hosts[2], plain.port));
}

/// 0.0.0.0 is not loopback, yet on Unix it reaches this computer.
#[cfg(unix)]
#[test]
fn https_proxy_and_no_proxy_are_honoured() {
    let certificates = self_signed("x", &["0.0.0.0"], VALID);
    let port = App::over_tls(&certificates).port;
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let through = |proxy: &str, no_proxy: &str| {
        let variables = [("HTTPS_PROXY", proxy), ("NO_PROXY", no_proxy)];
        send(&format!("https://0.0.0.0:{port}"), &certificates.server, &variables)
    };
    let proxy_url = format!("http://me:pw@{}", proxy.local_addr().unwrap());
    let tunnelled = std::thread::spawn(move || {
        let mut near = proxy.accept().unwrap().0;
        let mut far = TcpStream::connect(("127.0.0.1", port)).unwrap();
        let asked = Message::read(&mut BufReader::new(&near)).unwrap();
        near.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let (mut from, mut to) = (far.try_clone().unwrap(), near.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        _ = std::io::copy(&mut near, &mut far);
        asked
    });
    through(&proxy_url, "").ends_with(0);
    let asked = tunnelled.join().unwrap();
    assert_eq!(asked.target(), format!("0.0.0.0:{port}"));
    assert_eq!(asked.header("proxy-authorization").unwrap(), "Basic bWU6cHc=");

    assert_has(&through(&closed_url(), "").ends_with(1).text(), "The proxy");
    through(&closed_url(), "0.0.0.0").ends_with(0);
}
