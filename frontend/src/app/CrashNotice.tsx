import { Alert, Button } from "@mantine/core";
import { Component, type ReactNode } from "react";

/** Stands in for a page that threw, or whose script could not be fetched, as after an upgrade. */
export class CrashNotice extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError = (error: Error) => ({ error });

  render() {
    if (!this.state.error) return this.props.children;
    return (
      <Alert color="red" title="This page could not be shown">
        {this.state.error.message}
        <Button display="block" mt="sm" size="xs" variant="default" onClick={() => window.location.reload()}>
          Reload
        </Button>
      </Alert>
    );
  }
}
