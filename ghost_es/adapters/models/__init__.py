"""One file for each provider, and the downloading and converting of local models."""
