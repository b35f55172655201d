//! A documentation site, from a page, a sitemap or an `llms.txt`. Nothing is asked of another origin.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use futures_util::future::join_all;
use pulldown_cmark::{Event, Parser, Tag};
use reqwest::{StatusCode, header, redirect::Policy};
use texting_robots::Robot;
use url::Url;

use super::{Document, Format, decode, html, withheld};

const AGENT: &str = "Baton";
const MAX_PAGE_BYTES: usize = 10 << 20;
const AT_ONCE: usize = 4;
const LONGEST_DELAY: f32 = 30.0;

struct Site<'a> {
    start: &'a Url,
    name: &'a str,
    http: reqwest::Client,
    robots: Robot,
    had: HashMap<&'a str, &'a Arc<Document>>,
}

/// A page that fails for the moment keeps what it had. If the first one does, the crawl fails.
pub async fn crawl(
    start: &Url,
    name: &str,
    had: &[Arc<Document>],
    max_pages: usize,
) -> anyhow::Result<Vec<Arc<Document>>> {
    let client = || {
        reqwest::Client::builder()
            .user_agent(concat!("Baton/", env!("CARGO_PKG_VERSION")))
            .timeout(Duration::from_secs(30))
    };
    let origin = start.origin();
    let at_home = Policy::custom(move |to| {
        if to.url().origin() == origin && to.previous().len() < 5 { to.follow() } else { to.stop() }
    });
    let robots = read_robots(&client().redirect(at_home).build()?, start).await?;
    ensure!(
        robots.allowed(start.as_str()),
        "its robots.txt forbids that. Allow the user agent {AGENT}"
    );
    // A redirect is followed as a link is, so that the same rules hold for where it leads.
    let site = Site {
        start,
        name,
        http: client().redirect(Policy::none()).build()?,
        had: had.iter().map(|old| (old.name.as_str(), old)).collect(),
        robots,
    };

    let delay = site
        .robots
        .delay
        .and_then(|seconds| Duration::try_from_secs_f32(seconds.min(LONGEST_DELAY)).ok());
    let (mut waiting, mut seen, mut pages) =
        (VecDeque::from([start.clone()]), HashSet::from([start.path().to_owned()]), vec![]);
    while !waiting.is_empty() && pages.len() < max_pages {
        let batch: Vec<_> = waiting
            .drain(
                ..waiting
                    .len()
                    .min(if delay.is_some() { 1 } else { AT_ONCE })
                    .min(max_pages - pages.len()),
            )
            .collect();
        for (url, fetched) in
            batch.iter().zip(join_all(batch.iter().map(|url| site.fetch(url))).await)
        {
            let page = match fetched {
                Err(error) if pages.is_empty() => return Err(error),
                Err(error) => site
                    .had
                    .get(site.page_name(url))
                    .map_or_else(|| site.failed(url, &error), |old| (*old).clone()),
                Ok(page) => page,
            };
            let new = page.links.iter().filter(|link| {
                site.robots.allowed(link)
                    && !withheld::by_path(link)
                    && seen.insert((*link).clone())
            });
            waiting.extend(new.filter_map(|link| start.join(link).ok()));
            pages.push(page);
        }
        tokio::time::sleep(delay.unwrap_or_default()).await;
        if pages.len().is_multiple_of(200) {
            tracing::info!("read {} pages of {name}", pages.len());
        }
    }
    if !waiting.is_empty() {
        pages.push(site.failed(
            start,
            &anyhow::anyhow!("it has more than {max_pages} pages. Raise knowledge.max_pages"),
        ));
    }
    // One page often has several addresses.
    let mut contents = HashSet::new();
    let is_a_copy = |page: &Document, contents: &mut HashSet<_>| {
        page.entries.first().is_some_and(|entry| {
            !contents.insert(entry.passages.iter().map(|p| p.text.as_str()).collect::<String>())
        })
    };
    pages.retain(|page| !is_a_copy(page, &mut contents));
    Ok(pages)
}

/// As RFC 9309 says: without one all is allowed, and while it cannot be read nothing is.
async fn read_robots(http: &reqwest::Client, start: &Url) -> anyhow::Result<Robot> {
    let response =
        http.get(start.join("/robots.txt")?).send().await.map_err(reqwest::Error::without_url)?;
    let rules = match response.status().as_u16() {
        200..300 => body(response).await?,
        429 | 500.. => bail!("its robots.txt answered {}", response.status()),
        _ => vec![],
    };
    Robot::new(AGENT, &rules).context("its robots.txt")
}

async fn body(mut response: reqwest::Response) -> anyhow::Result<Vec<u8>> {
    let mut bytes = vec![];
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        bytes.extend_from_slice(&chunk);
        ensure!(bytes.len() <= MAX_PAGE_BYTES, "it is over 10 MiB");
    }
    Ok(bytes)
}

impl Site<'_> {
    fn page_name<'u>(&self, url: &'u Url) -> &'u str {
        &url[url::Position::BeforePath..]
    }

    fn blank(&self, url: &Url) -> Document {
        Document {
            source: self.name.to_owned(),
            name: self.page_name(url).to_owned(),
            ..Document::default()
        }
    }

    fn failed(&self, url: &Url, cause: &anyhow::Error) -> Arc<Document> {
        let mut page = self.blank(url);
        page.fail(cause);
        Arc::new(page)
    }

    async fn fetch(&self, url: &Url) -> anyhow::Result<Arc<Document>> {
        let old = self.had.get(self.page_name(url)).filter(|old| !old.stamp.is_empty());
        let request = old.iter().fold(self.http.get(url.clone()), |request, old| {
            request.header(header::IF_NONE_MATCH, &old.stamp)
        });
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        let header = |name| {
            response
                .headers()
                .get(name)
                .and_then(|value| value.to_str().ok())
                .unwrap_or_default()
                .to_owned()
        };
        let mut page = Document { stamp: header(header::ETAG), ..self.blank(url) };
        match (response.status(), old) {
            (StatusCode::NOT_MODIFIED, Some(&old)) => return Ok(old.clone()),
            (status, _) if status.is_redirection() => {
                let target = header(header::LOCATION);
                page.links = self.own(url, [target.clone()], url == self.start);
                ensure!(
                    url != self.start || !page.links.is_empty(),
                    "it redirects to {target}. Use that address"
                );
            }
            (status, _) if status.is_success() => {
                let media_type = header(header::CONTENT_TYPE);
                self.read(
                    &mut page,
                    url,
                    media_type.split(';').next().unwrap_or_default(),
                    response,
                )
                .await?;
            }
            // It is gone, or no longer public. A stray link to it is no fault, but a listing is.
            (status, _)
                if url != self.start && matches!(status.as_u16(), 401 | 403 | 404 | 410) =>
            {
                if is_a_list(self.start) {
                    page.fail(&anyhow::anyhow!("it is listed, but answered {status}"));
                }
            }
            (status, _) => bail!("it answered {status}"),
        }
        Ok(Arc::new(page))
    }

    async fn read(
        &self,
        page: &mut Document,
        url: &Url,
        media_type: &str,
        response: reqwest::Response,
    ) -> anyhow::Result<()> {
        let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy();
        let (stem, by_name) = path
            .rsplit_once('.')
            .and_then(|(stem, ending)| Some((stem, Some(ending.parse::<Format>().ok()?))))
            .unwrap_or((&path, None));
        let format = match media_type {
            _ if path.ends_with("/llms.txt") => {
                return self.follow(page, url, markdown_links(&decode(&body(response).await?)?));
            }
            "application/xml" | "text/xml" => {
                return self.follow(page, url, sitemap_links(&decode(&body(response).await?)?)?);
            }
            "text/html" | "application/xhtml+xml" => Format::Html,
            "application/pdf" => Format::Pdf,
            "text/markdown" => Format::Markdown,
            "text/plain" => by_name.unwrap_or(Format::Text),
            _ => return Ok(()),
        };
        let mut robots = response.headers().get_all("x-robots-tag").iter();
        let is_withheld = robots.any(|rules| rules.to_str().is_ok_and(withheld::by_robots));
        let bytes = body(response).await?;
        if format == Format::Html && !is_a_list(self.start) {
            page.links = self.own(url, html::links(&decode(&bytes)?), false);
        }
        let stem = Some(stem.trim_matches('/')).filter(|id| !id.is_empty()).unwrap_or("index");
        match withheld::doubt(&path) {
            _ if is_withheld => {}
            Ok(()) => page.read(&format!("{stem}{}", query_of(url)), format, &bytes),
            Err(doubt) => page.fail(&doubt),
        }
        // A page of nothing but links is no fault.
        page.problems.retain(|problem| !problem.ends_with("it has no text"));
        let mut public = url.clone();
        let _ = (public.set_username(""), public.set_password(None));
        page.entries.iter_mut().for_each(|entry| entry.publish_at(&public));
        Ok(())
    }

    fn follow(&self, page: &mut Document, url: &Url, links: Vec<String>) -> anyhow::Result<()> {
        let first = links.first().cloned();
        page.links = self.own(url, links, true);
        if let Some(first) = first.filter(|_| page.links.is_empty()) {
            bail!("it lists only pages of other origins, such as {first}. Use their address");
        }
        Ok(())
    }

    /// Those links that stay in the site's origin, and unless `anywhere`, below the first page.
    fn own(
        &self,
        from: &Url,
        links: impl IntoIterator<Item = String>,
        anywhere: bool,
    ) -> Vec<String> {
        let are_listed = anywhere || is_a_list(self.start);
        let urls = links.into_iter().filter_map(|link| from.join(link.trim()).ok());
        let mut paths: Vec<_> = urls
            .filter(|url| {
                url.origin() == self.start.origin() && (are_listed || is_below(url, self.start))
            })
            .map(|url| {
                // On a page, links with a query can go on without end. A list means each one.
                let query = if are_listed { query_of(&url) } else { "" };
                format!("/{}{query}", url.path().trim_start_matches('/'))
            })
            .collect();
        paths.sort();
        paths.dedup();
        paths
    }
}

fn query_of(url: &Url) -> &str {
    &url[url::Position::AfterPath..url::Position::AfterQuery]
}

/// Whether it is a sitemap or an `llms.txt`, which says which pages there are.
fn is_a_list(start: &Url) -> bool {
    start.path().ends_with(".xml") || start.path().ends_with("/llms.txt")
}

fn is_below(page: &Url, start: &Url) -> bool {
    let folder = match start.path().rsplit_once('/') {
        Some((folder, last)) if last.contains('.') => folder,
        _ => start.path().trim_end_matches('/'),
    };
    page.origin() == start.origin()
        && page
            .path()
            .strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Takes from a public site's pages those of a site for staff, unless that merely surrounds it.
pub fn keep_for_staff(
    pages: &mut Vec<Arc<Document>>,
    public: &Url,
    for_staff: &Url,
    theirs: &[Arc<Document>],
) {
    if !is_a_list(for_staff) && is_below(public, for_staff) && !is_below(for_staff, public) {
        return;
    }
    let listed: HashSet<_> = theirs
        .iter()
        .flat_map(|page| &page.entries)
        .filter_map(|entry| entry.url.as_deref())
        .collect();
    let is_theirs = |url: &str| {
        listed.contains(url)
            || !is_a_list(for_staff) && url.parse().is_ok_and(|url| is_below(&url, for_staff))
    };
    pages.retain(|page| {
        !page.entries.iter().any(|entry| entry.url.as_deref().is_some_and(is_theirs))
    });
}

fn sitemap_links(xml: &str) -> anyhow::Result<Vec<String>> {
    let sitemap = roxmltree::Document::parse(xml)?;
    let locations = sitemap.descendants().filter(|node| node.has_tag_name("loc"));
    Ok(locations.filter_map(|node| node.text()).map(str::to_owned).collect())
}

fn markdown_links(markdown: &str) -> Vec<String> {
    let link = |event| {
        if let Event::Start(Tag::Link { dest_url, .. }) = event {
            Some(dest_url.into_string())
        } else {
            None
        }
    };
    Parser::new(markdown).filter_map(link).collect()
}
