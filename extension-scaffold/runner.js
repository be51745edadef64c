// Lets claude-runner audit a page with one short call. It is built from the runner's own page script: do not edit it.
(() => {
  function destinationOf(url, expectation) {
    const { appUrl, expectRedirect, authPaths = [], signedOutSelector } = expectation;
    const wanted = new URL(typeof expectRedirect === "string" ? appUrl + expectRedirect : url);
    const authUrls = authPaths.map((path) => new URL(appUrl + path));
    const anchors = [wanted, ...authUrls].some(({ hash }) => /^#\w/.test(hash));
    const root = placeOf(new URL(appUrl), false);
    const place = placeOf(wanted, anchors);
    const query = [...queryOf(wanted)];
    const authPlaces = authUrls.map((authUrl) => placeOf(authUrl, anchors)).map((at) => at === root ? `${at}?` : at);
    const isAuthRoute = authPlaces.some((at) => `${place}?`.startsWith(at));
    return {
      origin: wanted.origin,
      place,
      query: query.length > 0 ? query : undefined,
      anywhere: expectRedirect === true,
      anchors,
      authPlaces: authPlaces.length > 0 ? authPlaces : undefined,
      signedOutSelector: isAuthRoute ? undefined : signedOutSelector
    };
  }
  function judgeLanding(TO) {
    const shown = (selector, root = document) => [...root?.querySelectorAll(selector.concat(",iframe,frame")) ?? []].filter((element) => element.checkVisibility()).flatMap((element) => element.matches(selector) ? element : shown(selector, element.contentDocument));
    const place = placeOf(location, TO.anchors);
    if (location.origin !== TO.origin)
      return location.host ? "signed-out" : "elsewhere";
    if (TO.signedOutSelector && shown(TO.signedOutSelector)[0])
      return "signed-out";
    if (place === TO.place) {
      const isKept = !TO.query || TO.query.every(([name, value]) => queryOf(location).has(name, value));
      return isKept || TO.anywhere ? "there" : "elsewhere";
    }
    const isAuthPage = TO.authPlaces ? TO.authPlaces.some((at) => place.concat("?").startsWith(at)) : false;
    if (isAuthPage || shown("[type=password]").length === 1)
      return "signed-out";
    return TO.anywhere ? "there" : "elsewhere";
  }
  function placeOf({ pathname, hash }, anchors) {
    const hashPath = anchors || /^#[!/]/.test(hash) ? hash.split("?")[0] : "";
    return [pathname, hashPath, ""].join("/").replace(/[/#!]+/g, "/");
  }
  function queryOf({ search, hash }) {
    return new URLSearchParams([search, hash.split("?")[1]].join("&"));
  }

  var SCAFFOLD_PANEL = {
    panelId: "audit-panel",
    modeSelectId: "audit-test-mode",
    pageSelectId: "audit-page-select",
    runButtonId: "audit-btn-run",
    abortButtonId: "audit-btn-abort",
    logAreaId: "audit-log",
    resultsId: "audit-results-dash",
    trackerStorageKey: "audit-tracker"
  };

  function readBuildError() {
    const overlay = document.querySelector("vite-error-overlay,nextjs-portal,#webpack-dev-server-client-overlay");
    const inside = overlay?.shadowRoot ?? overlay?.contentDocument;
    const text = inside?.querySelector(".window,body,[data-nextjs-dialog]")?.innerText;
    const isOfBuild = /^(Build Error|Failed to compile.?)$|^Compiled with problems.*^ERROR/ms;
    return text && (overlay?.matches("vite-error-overlay") || isOfBuild.test(text)) ? text : undefined;
  }

  function pickOption(options, names) {
    const segments = String(names[0]).split("?")[0]?.split("/") ?? [];
    const fits = (pattern = []) => pattern.length === segments.length && pattern.every((part, index) => part === segments[index] || /^[:[*]/.test(part) && segments[index]);
    return options.find(({ dataset, value, label }) => names.some((name) => [dataset.path, value, label].includes(name))) ?? options.find(({ dataset }) => fits(dataset.path?.split("/")));
  }
  function optionNames(appUrl, route) {
    const base = new URL(appUrl).pathname.replace(/\/$/, "");
    const otherSlash = route.endsWith("/") ? route.slice(0, -1) : `${route}/`;
    return [...new Set([route, otherSlash, base + route])].filter(Boolean);
  }

  function audit(token, SETTINGS, TO) {
    const audits = window;
    const byId = (id) => document.getElementById(id);
    const panel = () => byId(SETTINGS.panelId);
    const runButton = () => byId(SETTINGS.runButtonId);
    const select = () => byId(SETTINGS.pageSelectId);
    let http = performance.getEntriesByType("navigation")[0]?.responseStatus ?? 0;
    let options;
    let option = "";
    let carried = false;
    const answer = (state, record) => ({
      line: ["AUDIT", token, state, "passed", record?.passCount ?? 0, "failed", record?.failCount ?? 0, "http", http].concat(carried ? "carried" : []).join(" "),
      at: location.href.split("?")[0],
      errors: [record?.errors ?? []].flat().slice(0, 20).map((error) => String(Object(error).message ?? error).slice(0, 600)),
      failedSteps: record?.failedSteps,
      options: SETTINGS.list && options,
      hasScaffold: SETTINGS.scaffoldName && SETTINGS.scaffoldName in window
    });
    const sleep = (limit) => new Promise((resolve) => setTimeout(resolve, limit));
    const until = (test, limit) => new Promise((resolve) => {
      const check = () => {
        const value = test();
        if (!value)
          return;
        observer.disconnect();
        resolve(value);
      };
      const observer = new MutationObserver(check);
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      setTimeout(resolve, limit);
      check();
    });
    const safely = (read) => {
      try {
        return read();
      } catch {}
    };
    const tracker = () => safely(() => JSON.parse(localStorage[SETTINGS.trackerStorageKey]));
    const readRecord = () => {
      const record = SETTINGS.hasReader ? readResult(tracker(), option) : tracker()[option];
      const isValid = [record.passCount, record.failCount].every((count) => count === count >>> 0);
      return isValid && (record.attempt ?? token) === token && JSON.stringify(record).length < 1e6 ? record : undefined;
    };
    const choose = (list, value) => {
      list.value = value;
      list.dispatchEvent(new Event("change", { bubbles: true }));
    };
    const run = async () => {
      let pressed = safely(() => JSON.parse(sessionStorage.auditAttempt));
      carried = pressed?.[0] === token;
      if (carried)
        [, , option, http] = pressed;
      const leave = (landing) => {
        delete sessionStorage.auditAttempt;
        delete audits[token];
        return answer(landing);
      };
      let hasActed = carried;
      const wrongLanding = () => {
        const landing = judgeLanding(TO);
        return landing === "there" || hasActed && landing === "elsewhere" ? undefined : landing;
      };
      if (SETTINGS.settle)
        await sleep(SETTINGS.settle);
      if (SETTINGS.panelWait)
        await until(() => wrongLanding() || select()?.length && (carried || !runButton()?.disabled), SETTINGS.panelWait);
      let landing = wrongLanding();
      if (landing)
        return leave(landing);
      const buildError = readBuildError();
      if (buildError)
        return answer("broken", { errors: buildError });
      if (!(panel() && select() && runButton()))
        return answer(carried ? "navigated" : "no-panel");
      let began = carried;
      let cutShortBy = carried && "navigated";
      if (!carried) {
        const all = [...select().options];
        if (SETTINGS.list && !panel().dataset.error) {
          options = all.slice(...SETTINGS.list).map((one) => [one.dataset.path, one.value, one.label].join(" | "));
        }
        const picked = pickOption(all, SETTINGS.names);
        if (!picked)
          return answer("no-checks");
        option = picked.value;
        choose(select(), option);
        if (SETTINGS.mode) {
          const modes = byId(SETTINGS.modeSelectId);
          const mode = pickOption([...modes?.options ?? []], [SETTINGS.mode]);
          if (!mode)
            return answer("no-panel", { errors: "The panel does not offer auditPanel.mode." });
          choose(modes, mode.value);
        }
        const others = SETTINGS.hasReader ? {} : { ...tracker(), [option]: undefined };
        localStorage[SETTINGS.trackerStorageKey] = JSON.stringify(others);
        Object.assign(panel().dataset, { attempt: token, arrived: true });
        pressed = [token, Date.now(), option, http];
        sessionStorage.auditAttempt = JSON.stringify(pressed);
        new MutationObserver(() => began = true).observe(runButton(), { attributeFilter: ["disabled"] });
        const noteInput = ({ target }) => {
          if (byId(SETTINGS.abortButtonId)?.contains(target))
            cutShortBy ||= "aborted";
          hasActed ||= !panel()?.contains(target);
        };
        for (const type of ["click", "keydown", "input"])
          addEventListener(type, noteInput, true);
        runButton().click();
        await undefined;
      }
      const ended = () => {
        began ||= runButton()?.disabled;
        return began && runButton()?.disabled === false && [safely(readRecord)];
      };
      let end = await until(ended, pressed[1] + SETTINGS.deadline - Date.now());
      if (!end) {
        cutShortBy = "timeout";
        byId(SETTINGS.abortButtonId)?.click();
        end = await until(ended, 1000);
      }
      landing = wrongLanding();
      if (landing)
        return leave(landing);
      const record = end ? end[0] : undefined;
      if (!record)
        return answer(cutShortBy || "unreadable", { errors: panel()?.dataset.error });
      return answer((record.complete ?? !cutShortBy) === true ? "done" : cutShortBy || "aborted", record);
    };
    audits[token] ??= run().catch((error) => answer("unreadable", { errors: error }));
    return Promise.race([audits[token], sleep(25000).then(() => answer("running"))]);
  }

  var name = "auditRoute_d7dff9";
  Reflect.set(globalThis, name, (token, request) => {
    const { appUrl, route } = request;
    const settings = { ...SCAFFOLD_PANEL, ...request, names: optionNames(appUrl, route) };
    return audit(token, settings, destinationOf(appUrl + route, request));
  });
})();
