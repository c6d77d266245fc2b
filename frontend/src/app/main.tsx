import { createRoot } from "react-dom/client";

createRoot(document.getElementById("root") as HTMLElement).render(<a href="/docs">The pkbench API</a>);
