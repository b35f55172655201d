//! Where a request comes from.

use std::net::IpAddr;

use axum::http::HeaderMap;

/// The nearest address outside the team's own network. Each proxy appends whom it heard from, so what
/// stands before that address may be made up, and is not read.
pub fn of_the_client(peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().filter_map(|line| line.to_str().ok());
    let hops =
        lines.flat_map(|line| line.split(',')).rev().map_while(|hop| hop.trim().parse().ok());
    hops.fold(peer, |nearer, further| if is_inside(nearer) { further } else { nearer })
}

fn is_inside(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => address.is_private() || address.is_loopback(),
        IpAddr::V6(address) => address.is_unique_local() || address.is_loopback(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_teams_own_proxies_are_believed() -> anyhow::Result<()> {
        for (peer, forwarded, client) in [
            ("127.0.0.1", "203.0.113.7", "203.0.113.7"),
            ("10.0.0.2", "198.51.100.1, 203.0.113.7, 10.0.0.9", "203.0.113.7"),
            ("203.0.113.7", "198.51.100.1", "203.0.113.7"),
            ("10.0.0.2", "198.51.100.1, unknown", "10.0.0.2"),
        ] {
            let headers = HeaderMap::from_iter([("x-forwarded-for".parse()?, forwarded.parse()?)]);
            assert_eq!(of_the_client(peer.parse()?, &headers).to_string(), client);
        }
        Ok(())
    }
}
