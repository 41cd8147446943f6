import { createHash, generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** An OpenID Connect issuer on loopback. It signs anyone in as wren, but insists on PKCE. */
export async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const grants = new Map();
  const refreshTokens = new Set();
  const targets = [];
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  function token(lifeSeconds = 600, roles = ["writer"]) {
    const exp = Math.floor(Date.now() / 1000) + lifeSeconds;
    const claims = { iss: url, aud: "docket", sub: "wren", tenant: "acme", roles, exp };
    const signed = [{ alg: "RS256", kid: "only" }, claims]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  /** A refresh token, like a code, is good for one use. */
  function grant() {
    const refresh_token = randomUUID();
    refreshTokens.add(refresh_token);
    return { access_token: token(), token_type: "Bearer", refresh_token };
  }

  /** Notes which API a request names. */
  function note(step, parameters) {
    targets.push([step, parameters.get("audience"), parameters.get("resource")]);
  }

  function redeem(form) {
    note(form.get("grant_type"), form);
    if (form.get("grant_type") === "refresh_token") {
      return refreshTokens.delete(form.get("refresh_token")) ? grant() : { error: "invalid_grant" };
    }
    const asked = grants.get(form.get("code"));
    grants.delete(form.get("code"));
    const proof = createHash("sha256").update(form.get("code_verifier")).digest("base64url");
    const sound =
      asked?.get("code_challenge_method") === "S256" &&
      asked.get("code_challenge") === proof &&
      asked.get("redirect_uri") === form.get("redirect_uri") &&
      form.get("client_id") === "console";
    return sound ? grant() : { error: "invalid_grant" };
  }

  async function answer(request, response) {
    const { pathname, searchParams: asked } = new URL(request.url, url);
    const json = (body) =>
      response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end(JSON.stringify(body));
    if (pathname === "/authorize") {
      note("authorize", asked);
      const code = randomUUID();
      grants.set(code, asked);
      const back = new URLSearchParams({ code, state: asked.get("state") });
      response.writeHead(302, { Location: `${asked.get("redirect_uri")}?${back}` }).end();
    } else if (pathname === "/token") {
      json(redeem(new URLSearchParams(await text(request))));
    } else if (pathname === "/keys") {
      json({ keys: [{ ...publicKey.export({ format: "jwk" }), kid: "only" }] });
    } else {
      json({
        issuer: url,
        jwks_uri: `${url}/keys`,
        authorization_endpoint: `${url}/authorize`,
        token_endpoint: `${url}/token`,
      });
    }
  }

  return { url, token, targets, stop: () => server.close() };
}
