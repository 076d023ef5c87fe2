/**
 * The script that a host page includes. It draws the button, and loads the panel on first use.
 *
 * With all that it imports, it must stay within 5,000 bytes gzipped, and the first quote within
 * 60 kB. The slow tests in tests/browser/test_widget_host.py check both.
 */

import type { Reply } from "../shared/api";
import { readSetting, saveSetting } from "../shared/storage";
import { prefersDark, readAppearance } from "./appearance";
import { deliverProposal, fillFromSavedProposal } from "./forms/deliver";
import type { FillResult } from "./forms/types";
import { PanelFrame } from "./frame";
import { CHAT, CLOSE } from "./icon-paths";
import styles from "./loader.css";
import type { AskOptions } from "./protocol";
import { loaderStrings } from "./strings/loader";

interface Widget {
  open(): void;
  close(): void;
  ask(question: string, options?: AskOptions): Promise<Reply>;
}

/** The server puts the owner's choices here, by site. The script tag's attributes overrule them. */
declare const LOOKS: Record<string, DOMStringMap>;

declare global {
  interface Window {
    Tabside?: Widget;
  }
}

function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, name: string, ...kids: Node[]) {
  const element = document.createElement(tag);
  element.className = name;
  element.append(...kids);
  return element;
}

// Built node by node, as Trusted Types forbid markup in strings.
function icon(outline: string): SVGElement {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.ariaHidden = "true";
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}

function mount({ src, dataset }: HTMLScriptElement): Widget {
  const fullScreen = matchMedia("(max-width: 520px), (max-height: 480px) and (pointer: coarse)");
  const launcher = create("button", "launcher", icon(CHAT), icon(CLOSE));
  const dismiss = create("button", "dismiss", icon(CLOSE));
  const message = create("p", "message");
  const retry = create("button", "retry");
  const dialog = create("dialog", "", create("div", "cover", dismiss, message, retry));
  const root = create("div", "root", launcher, dialog);
  const host = document.createElement("tabside-widget");
  const site = () => dataset.site || "default";
  const server = new URL(".", src).href.slice(0, -1);
  const wasOpen = readSetting("sessionStorage", site(), "open");
  let wide = Boolean(readSetting("localStorage", site(), "wide"));
  let frame: PanelFrame | undefined;

  function refresh() {
    const chosen = { ...LOOKS[site()], ...dataset };
    const look = readAppearance(chosen);
    const text = loaderStrings(look.lang);
    const side = chosen.position || (look.dir === "rtl" ? "left" : "right");
    const width = fullScreen.matches ? "full" : wide ? "wide" : "narrow";
    Object.assign(root.dataset, { theme: look.theme, side, width });
    root.style.setProperty("--accent", look.color);
    Object.assign(root, { lang: text.lang, dir: look.dir });
    launcher.ariaLabel = dialog.ariaLabel = text.ask;
    launcher.ariaExpanded = String(dialog.open);
    saveSetting("sessionStorage", site(), "open", dialog.open ? "yes" : undefined);
    dismiss.ariaLabel = text.close;
    retry.textContent = text.retry;
    message.textContent = dialog.className === "failed" ? text.failed : "";
    if (frame) frame.element.title = text.ask;
    frame?.send({ type: "look", look, width });
    frame?.send({ type: "place", path: location.pathname, prefix: chosen.prefix });
  }

  // A phone's keyboard shrinks only the visual viewport, which the iframe cannot see.
  function followViewport() {
    if (!visualViewport || !dialog.open) return;
    const zoomed = visualViewport.scale > 1.01;
    dialog.style.setProperty("--top", zoomed ? "" : `${visualViewport.offsetTop}px`);
    dialog.style.setProperty("--height", zoomed ? "" : `${visualViewport.height}px`);
  }

  function load(): PanelFrame {
    const loading = new PanelFrame(server, site(), (request) => {
      if (request.type === "close") close();
      else if (request.type === "resize") resize();
      else if (request.type === "download")
        saveSetting("sessionStorage", site(), "download", request.unfinished ? "yes" : undefined);
      else deliverProposal(server, site(), request.proposal).then(showFilled);
    });
    dialog.className = "loading";
    dialog.append(loading.element);
    loading.ready.then(
      () => {
        dialog.className = "ready";
      },
      (error: Error) => {
        console.error(error.message);
        loading.element.remove();
        frame = undefined;
        dialog.className = "failed";
        refresh();
      },
    );
    return loading;
  }

  function open(): PanelFrame {
    const opening = !dialog.open || !frame;
    const panel = frame ?? load();
    frame = panel;
    // Covering the page, the panel must also keep the keyboard and screen readers off it.
    if (!dialog.open) dialog[fullScreen.matches ? "showModal" : "show"]();
    refresh();
    followViewport();
    if (opening) {
      const focus = () => {
        if (!dialog.open) return;
        panel.element.focus();
        panel.send({ type: "focus" });
      };
      panel.ready.then(focus, () => dialog.open && retry.focus());
    }
    return panel;
  }

  function close() {
    const focused = document.activeElement === host;
    dialog.close();
    refresh();
    if (focused && document.activeElement === document.body) launcher.focus();
  }

  function resize() {
    wide = !wide;
    saveSetting("localStorage", site(), "wide", wide ? "yes" : undefined);
    refresh();
  }

  function showFilled(result?: FillResult) {
    if (!result) return;
    if (result.status !== "filled") open();
    // The visitor must see the form, to check and send it.
    else if (fullScreen.matches) close();
    frame?.send({ type: "filled", result });
  }

  launcher.onclick = () => (dialog.open ? close() : open());
  launcher.ariaHasPopup = "dialog";
  message.role = "alert";
  dismiss.onclick = close;
  retry.onclick = open;
  root.onkeydown = ({ key }) => {
    if (key === "Escape") close();
  };
  dialog.onclose = refresh;
  // A router may have changed the path by the time that the focus moves into the panel.
  addEventListener("blur", refresh);
  prefersDark.addEventListener("change", refresh);
  visualViewport?.addEventListener("resize", followViewport);
  visualViewport?.addEventListener("scroll", followViewport);
  fullScreen.onchange = () => {
    if (!dialog.open) return;
    dialog.close();
    open();
  };

  // A constructed sheet needs no 'unsafe-inline' in the host's policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(root);

  const mounted = new Promise<void>((resolve) => {
    if (document.readyState !== "loading") resolve();
    else document.addEventListener("DOMContentLoaded", () => resolve());
  }).then(() => {
    // Outside the body, it survives routers that swap the body and transforms set on it.
    document.documentElement.append(host);
    refresh();
    // It follows the visitor to the next page, but neither covers that page nor takes its focus.
    if (wasOpen && !fullScreen.matches) {
      frame = load();
      dialog.open = true;
      refresh();
    } else if (readSetting("sessionStorage", site(), "download")) {
      // The panel stays closed, and goes on with its model's download.
      frame = load();
      refresh();
    }
    fillFromSavedProposal(server, site()).then(showFilled);
    const attributeFilter = ["lang", "dir"];
    new MutationObserver(refresh).observe(document.documentElement, { attributeFilter });
  });

  return {
    open: () => void mounted.then(open),
    close: () => void mounted.then(close),
    ask: (question, options = {}) => mounted.then(() => open().ask(question, options)),
  };
}

// An element with the id "Tabside" would also show up on `window`, so look for our own property.
if (!Object.hasOwn(window, "Tabside")) {
  window.Tabside = mount(document.currentScript as HTMLScriptElement);
}
