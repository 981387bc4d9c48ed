apiVersion: v2
name: cache
description: A cache for the shop
version: 0.1.0
appVersion: "2.1.0"
